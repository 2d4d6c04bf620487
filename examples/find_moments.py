"""Search an episode, and write the hits as a timeline.

python examples/find_moments.py EPISODE FOLDER
"""

import sys
from pathlib import Path

import cliffhanger_otio as cliffhanger

episode, folder = map(Path, sys.argv[1:])

try:
    hits = cliffhanger.find("a confession of murder", episode, folder / "hits.otio", top=3)
except cliffhanger.CliffhangerError as error:
    sys.exit(str(error))
for hit in hits:
    print(f"{hit.score:.2f} {hit.text}")
