"""Finds the moments of an episode that suit a trailer, and writes them as a timeline."""

import os

import lazy_loader

# Idle threads of torch and OpenBLAS sleep, as spinning takes the cores from an editor's NLE.
# Each library reads its variable once, as it loads.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

# The public names are listed in __init__.pyi. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
