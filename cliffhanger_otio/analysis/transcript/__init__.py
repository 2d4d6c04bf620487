"""An episode's lines, from subtitles or from speech recognition."""
