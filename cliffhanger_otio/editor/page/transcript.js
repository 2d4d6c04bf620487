// One episode's lines, shaded by score, with an overview of them all, and its ranked moments.

import { watch } from "./actions.js";
import { byId, element, follow } from "./dom.js";
import { card, lineRow } from "./offers.js";
import { player } from "./player.js";
import { shownAt } from "./programme.js";
import { emit, episodeOf, on, selectedClip, state } from "./store.js";

const list = byId("transcript");
const overview = byId("overview");
const chooser = byId("episodes");

let episode = null;
let anchor = null;
let speaking = null;

export const shownEpisode = () => episode;

/** With Shift, a click takes all the lines from the one that was clicked before. */
function row(line) {
  const onclick = ({ shiftKey }) => {
    if (!shiftKey || !anchor) return watch((anchor = line));
    const [start, end] = [Math.min(anchor.start, line.start), Math.max(anchor.end, line.end)];
    watch({ media: line.media, start, end, isSpeech: true });
  };
  return Object.assign(lineRow(line), { onclick });
}

function show(wanted) {
  [episode, anchor] = [wanted, null];
  chooser.value = episode.media;
  list.replaceChildren(...episode.lines.map(row));
  byId("moments").replaceChildren(...episode.moments.map((moment) => card(moment)));
  drawOverview();
  emit("episode");
}

function drawOverview() {
  const pen = overview.getContext("2d");
  const { width, height } = overview;
  const step = height / episode.lines.length;
  pen.clearRect(0, 0, width, height);
  episode.lines.forEach(({ heat }, index) => {
    const isUsed = list.children[index].classList.contains("used");
    pen.fillStyle = `rgb(245 181 68 / ${heat})`;
    pen.fillRect(width / 2, index * step, width / 2, Math.max(step, 1));
    pen.fillStyle = "#6fd49a";
    if (isUsed) pen.fillRect(0, index * step, width / 2 - 1, Math.max(step, 3));
  });
}

function scrollToLine(index, block) {
  list.children[index]?.scrollIntoView({ block });
}

/** Brings the first line at or after some frames into view. */
export function reveal(item) {
  if (item.media !== episode.media) return;
  const index = episode.lines.findIndex((line) => line.end > item.start);
  const [line, box] = [list.children[index], list].map((each) => each?.getBoundingClientRect());
  if (line && (line.top < box.top || line.bottom > box.bottom)) scrollToLine(index, "center");
}

overview.onpointerdown = (event) => {
  const { top, height } = overview.getBoundingClientRect();
  const lineAt = (y) => Math.floor(((y - top) / height) * episode.lines.length);
  follow(event, ({ clientY }) => scrollToLine(lineAt(clientY), "center"));
};

chooser.onchange = () => {
  show(episodeOf({ media: chooser.value }));
  chooser.blur();
};

on("library", () => {
  const { episodes } = state.library;
  const option = ({ media }) => element("option", { value: media }, state.cut.media[media].name);
  chooser.replaceChildren(...episodes.map(option));
  chooser.hidden = episodes.length < 2;
  show(episodes[0]);
  reveal(selectedClip());
});

on("cut", drawOverview);

// A transcript that is being read is not pulled away by the cut as it plays.
on("selection", () => list.matches(":hover") || reveal(selectedClip()));

on("position", () => {
  const { media, frame } = shownAt({ ...player.programme, pictures: heard() }, player.frame);
  const holdsIt = (line) => line.start <= frame && frame < line.end;
  const now = media === episode.media ? list.children[episode.lines.findIndex(holdsIt)] : null;
  if (now === speaking) return;
  speaking?.classList.remove("speaking");
  (speaking = now)?.classList.add("speaking");
});

/** The clips themselves, whatever covers them. */
const heard = () => player.programme.clips ?? player.programme.pictures;
