"""Which frames of a file may be used: its programme, less what the editor rules out."""
