"""Fitting subtitles to the speech that is heard."""
