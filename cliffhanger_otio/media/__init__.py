"""Reading files: probing, timecode, the decoding pass and subtitles."""
