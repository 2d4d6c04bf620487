"""Reading files.

`probe` describes one as a `source`. `decode` makes the one pass that analysis needs, and `seek`
reads chosen frames or sound. Both go through `picture_decoder` and `sound_decoder`.
"""
