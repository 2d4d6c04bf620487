"""Processor time of a first `rank`, alone and while other programs keep every core busy.

python benchmarks/busy.py EPISODE
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 3


def first_rank(episode, busy_cores):
    """Seconds on the clock and of the processor."""
    spin = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spin) for _ in range(busy_cores)]
    try:
        with tempfile.TemporaryDirectory() as cache:
            before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "cliffhanger_otio", "rank", episode],
                env=os.environ | {"CLIFFHANGER_CACHE": cache},
                capture_output=True,
                check=True,
            )
            after, end = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    finally:
        for other in others:
            other.kill()
            other.wait()
    return end - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(episode):
    print("| Other programs | Seconds | Processor seconds |\n|---|--:|--:|")
    for label, busy_cores in (("None", 0), ("On every core", os.cpu_count())):
        runs = [first_rank(episode, busy_cores) for _ in range(RUNS)]
        seconds, processor_s = map(statistics.median, zip(*runs, strict=True))
        print(f"| {label} | {seconds:.1f} | {processor_s:.1f} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
