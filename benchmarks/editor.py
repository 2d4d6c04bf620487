"""Time the page of `cliffhanger edit` in headless Chromium, and print the table of docs/editor.md.

    python benchmarks/editor.py WORK [hour] [prores] [h264]

WORK keeps the generated episodes and their analysis between runs (400 MB). Each time runs from the
click, inside the page, to the frame after the result is drawn. Processor time is the server's.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import material
import psutil
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
SOUND = "-f", "lavfi", "-i", "anoisesrc=c=brown:a=0.05:r=48000:seed=1", "-ac", 2
HD = "-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=25"
TINY = "-f", "lavfi", "-i", "gradients=s=128x72:r=25:speed=0.0001:seed=1"
H264 = "-c:v", "libx264", "-preset", "veryfast", "-pix_fmt", "yuv420p", "-g", 50
PRORES = "-c:v", "prores", "-profile:v", 2, "-pix_fmt", "yuv422p10le", "-c:a", "pcm_s24le"
CASES = {
    "hour": ("An hour at 128x72, 1,500 lines", 3600, (*TINY, *SOUND, *H264)),
    "prores": ("1080p25 ProRes 422, 24 s", 24, (*HD, *SOUND, *PRORES)),
    "h264": ("1080p25 H.264, 8 Mb/s, 2 s GOP, 24 s", 24, (*HD, *SOUND, *H264, "-b:v", "8M")),
}
LOOPED_S, LINE_S, TRIES = 4, 2.4, 5
WORDS = "you never told me about the money father night letter lied truth house leave why".split()  # noqa: SIM905

TIME_A_CLICK = """async ([target, goal]) => {
    const byId = id => document.getElementById(id);
    const frame = () => new Promise(requestAnimationFrame);
    const isPlaying = () =>
        byId("screen").ariaBusy === "false" && byId("play").ariaPressed === "true";
    const isDone = {saved: () => byId("saving").textContent === "Saved", playing: isPlaying}[goal];
    const element = document.querySelector(target);
    element.scrollIntoView({block: "center"});
    await frame();
    await frame();
    const start = performance.now();
    element.click();
    do await frame(); while (!isDone() && performance.now() < start + 60000);
    await new Promise(wake => setTimeout(wake));
    return performance.now() - start;
}"""
TIME_A_SEARCH = """async text => {
    const start = performance.now();
    const box = Object.assign(document.getElementById("query"), {value: text});
    box.dispatchEvent(new Event("input"));
    await new Promise(wake => requestAnimationFrame(() => setTimeout(wake)));
    return performance.now() - start;
}"""


def episode(work: Path, name: str) -> Path:
    _, seconds, settings = CASES[name]
    piece = material.make(work / f"piece-of-{name}.mov", *settings, "-t", LOOPED_S)
    looped = "-stream_loop", -1, "-i", piece, "-t", seconds, "-c", "copy"
    (work / name).mkdir(exist_ok=True)
    video, chance = material.make(work / name / "ep01.mov", *looped), random.Random(0)

    def stamp(at):
        return f"{at // 3600:02.0f}:{at // 60 % 60:02.0f}:{at % 60:06.3f}"

    cues = (
        f"{stamp(n * LINE_S + 0.3)} --> {stamp(n * LINE_S + 1.9)}\n"
        f"{' '.join(chance.sample(WORDS, 7)).capitalize()}{chance.choice('.?!')}"
        for n in range(int(seconds / LINE_S))
    )
    video.with_suffix(".vtt").write_text("\n\n".join(["WEBVTT", *cues]), encoding="utf-8")
    return video


def measure(page, server: psutil.Process, case: str) -> None:
    def rest():
        """Until what the last step set fetching has come."""
        while server.cpu_percent(0.5) > 3:
            pass

    def row(name, script, arguments):
        walls, works = [], []
        for argument in arguments:
            rest()
            before = sum(server.cpu_times()[:2])
            walls.append(page.evaluate(script, argument))
            works.append(1000 * (sum(server.cpu_times()[:2]) - before))
            page.keyboard.press("k")
        cells = statistics.median(walls), max(walls), statistics.median(works)
        figures = " | ".join(f"{cell:.0f}" for cell in cells)
        print(f"| {case} | {name} | {figures} | {psutil.getloadavg()[0]:.1f} |", flush=True)

    def clicks(name, targets, goal="saved"):
        row(name, TIME_A_CLICK, [[target, goal] for target in targets])

    lines = page.locator("#transcript .line").count()
    free = [f"#transcript > :nth-child({n} of :not(.used))" for n in range(2, lines, lines // 6)]
    clicks("A line plays", free[:3] if lines < 100 else free[:TRIES], "playing")
    if lines < 100:
        return
    clicks("Add a line", [f"{line} .add" for line in free[:TRIES]])
    clicks("Trim a frame", ['[aria-label="Out a frame later"]'] * TRIES)
    clicks("Swap", ["#alternatives button"] * TRIES)
    clicks("Drop", ['#clips [aria-label="Drop"]'] * TRIES)
    clicks("Fit to the slot", ["#fit"])
    clicks("Undo", ["#undo"] * TRIES)
    row("Search for words", TIME_A_SEARCH, WORDS[:TRIES])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"CLIFFHANGER_CACHE": str(arguments.work / "cache")}
    print("| Episode | Action | Median ms | Worst ms | Processor ms | Load |")
    print("|---|---|--:|--:|--:|--:|")
    for name in arguments.cases:
        video = episode(arguments.work, name)
        video.with_suffix(".cut").unlink(missing_ok=True)
        options = "--duration", "30" if name == "hour" else "4", "--subtitle-offset", "0"
        command = sys.executable, "-m", "cliffhanger_otio", "edit", video, *options, "--no-browser"
        server = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        try:
            address = server.stdout.readline().strip()
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=FLAGS
                )
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(address)
                page.locator("#saving.saved").wait_for()
                page.mouse.click(400, 20)
                measure(page, server, CASES[name][0])
        finally:
            server.kill()


if __name__ == "__main__":
    main()
