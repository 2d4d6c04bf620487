"""What every stage uses: errors, files, the cache, progress, time, words and sentences."""
