"""An episode for the page, and an editor's hands and eyes on it."""

import base64
import io
import re
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from support.synthetic import read_number

MARKUP = '<img src=x onerror=alert(1)> & "{{ 7*7 }}"?'
SAID = (
    *("Who let you in here?", "The café shuts at ten.", "I will kill you for this."),
    *("I put the towels away.", "You lied about the money!", "もう二度と戻らないで。"),
    *("Where were you last night?", f"Did you type {MARKUP.replace('<', '< ')}", "أين كنتَ أمس؟"),
    "That is all for today.",
)
LINES = [(2 + 4 * n, 4.2 + 4 * n, text) for n, text in enumerate(SAID)]


@contextmanager
def opened(browser, address):
    """The page, which must raise no error, break no policy and ask nothing of another address."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda r: r.url.startswith((address, "blob:")) or faults.append(r.url))
        page.goto(address)
        settle(page)
        try:
            yield page
        finally:
            assert faults == []


def settle(page):
    expect(page.locator("#saving")).to_have_text("Saved", timeout=30_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def click(page, name, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()
    settle(page)


def order(page):
    return page.locator("#clips .id").all_inner_texts()


def line(page, words):
    return page.locator("#transcript .line", has_text=words)


def screen(page):
    """The player's picture, once it is the one at the playhead."""
    canvas = page.locator("#screen")
    expect(canvas).to_have_attribute("aria-busy", "false", timeout=30_000)
    return _pixels(canvas.evaluate("canvas => canvas.toDataURL()"))


def number_shown(page):
    return read_number(screen(page))


def screens_of_the_cut(page, frames):
    """Stepping through it from the top with the arrow key."""
    press(page, "Home")
    step = """async frames => {
        const [canvas, seen] = [document.getElementById("screen"), []];
        while (seen.length < frames) {
            for (const end = Date.now() + 30000; canvas.ariaBusy === "true"; ) {
                if (Date.now() > end) throw new Error(`Frame ${seen.length} did not come.`);
                await new Promise(wake => setTimeout(wake));
            }
            seen.push(canvas.toDataURL("image/jpeg"));
            const key = new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true});
            document.body.dispatchEvent(key);
        }
        return seen;
    }"""
    return list(map(_pixels, page.evaluate(step, frames)))


def _pixels(address):
    data = base64.b64decode(re.sub("^.*,", "", address))
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))
