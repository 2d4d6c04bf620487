// The export dialog.

import { byId, element } from "./dom.js";
import { player } from "./player.js";
import { ask, post } from "./server.js";
import { inTurn, report, state } from "./store.js";

const PURPOSES = {
  ".otio": "OpenTimelineIO: Resolve, Premiere",
  ".xml": "Final Cut Pro 7 XML: Premiere",
  ".fcpxml": "Final Cut Pro",
  ".edl": "CMX 3600 edit list",
  ".aaf": "Media Composer",
  ".protools.aaf": "Pro Tools, with the sound inside",
  ".mp4": "A movie to watch",
  ".wav": "The mix",
  ".dialogue.wav": "The dialogue stem",
  ".music.wav": "The music stem",
  ".srt": "Captions: SubRip",
  ".vtt": "Captions: WebVTT",
  ".html": "A review page for the producer",
  ".csv": "A table of the clips",
  ".txt": "A script to print",
  ".cut": "A copy of this cut, to keep as a version",
};
const LINK_LIFE_MS = 60_000;

const buttons = [byId("download"), byId("save-beside")];
const chosen = () => byId("formats").querySelector(":checked")?.value;

function tell(text, isError = false) {
  Object.assign(byId("exported"), { textContent: text, className: isError ? "error" : "" });
}

async function open() {
  const formats = await ask("formats");
  const usable = formats.filter(({ obstacle }) => !obstacle).map(({ suffix }) => suffix);
  const first = usable.includes(chosen()) ? chosen() : usable[0];
  const option = ({ suffix, obstacle }) => {
    const choice = { type: "radio", name: "format", value: suffix, checked: suffix === first };
    const input = element("input", { ...choice, disabled: Boolean(obstacle) });
    return element("label", { title: obstacle ?? "" }, input, element("b", {}, suffix), PURPOSES[suffix]);
  };
  byId("formats").replaceChildren(...formats.map(option));
  if (!buttons[0].disabled) tell("");
  player.stop();
  byId("export").showModal();
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}

async function write(isDownload) {
  for (const each of buttons) each.disabled = true;
  tell("Writing… You can close this and go on.");
  try {
    await inTurn(() => {});
    const answer = await post("export", { version: state.cut.version, suffix: chosen(), isDownload });
    const { name, notes } = JSON.parse(answer.headers.get("Export-Report"));
    if (isDownload) download(await answer.blob(), name);
    tell([`${isDownload ? "Downloaded" : "Wrote"} ${name}.`, ...notes].join("\n"));
  } catch (error) {
    tell(error.message, true);
  }
  for (const each of buttons) each.disabled = false;
  if (!byId("export").open) byId("export").showModal();
}

byId("show-export").onclick = () => open().catch(report);
buttons[0].onclick = () => write(true);
buttons[1].onclick = () => write(false);
