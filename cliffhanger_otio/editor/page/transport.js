// The player's buttons and timecodes, and the script that stands in for it in a paper cut.

import { jump, showCut, switchView } from "./actions.js";
import { button, byId, element, icon, overlap, words } from "./dom.js";
import { player } from "./player.js";
import { shownAt } from "./programme.js";
import { episodeOf, on, state } from "./store.js";
import { timecode } from "./timecode.js";

const LINES_OF_CONTEXT = 3;

const play = button([icon("play"), icon("stop")], "Play or stop (Space)", () => player.toggle(), {
  id: "play",
});

byId("controls").append(
  button(icon("edit-back"), "Previous edit (↑)", () => jump(-1)),
  button(icon("frame-back"), "Back a frame (←)", () => player.step(-1)),
  play,
  button(icon("frame-on"), "On a frame (→)", () => player.step(1)),
  button(icon("edit-on"), "Next edit (↓)", () => jump(1)),
);
byId("show-cut").onclick = () => showCut();
byId("show-source").onclick = () => state.source || switchView();

on("position", () => {
  const { programme, frame, speed } = player;
  const shown = programme === state.cut && shownAt(programme, frame);
  const media = state.cut.media[shown.media];
  byId("timecode").value = timecode(frame, programme.clock);
  byId("source-timecode").textContent = media?.clock ? timecode(shown.frame, media.clock) : "";
  byId("speed").textContent = speed && speed !== 1 ? `${speed}×`.replace("-", "−") : "";
  play.ariaPressed = Boolean(speed);
});

function inContext(source) {
  const { lines } = episodeOf(source);
  const first = lines.findLastIndex((line) => line.end <= source.start) + 1;
  const end = lines.findLastIndex((line) => line.start < source.end) + 1;
  return lines
    .slice(Math.max(0, first - LINES_OF_CONTEXT), end + LINES_OF_CONTEXT)
    .map((line) => ({ text: line.text, isCurrent: overlap(line, source) }));
}

on("cut source selection", () => {
  const { cut, source, selected } = state;
  document.body.classList.toggle("in-source", Boolean(source));
  byId("show-cut").ariaSelected = !source;
  byId("show-source").ariaSelected = Boolean(source);
  if (cut.size) return;
  const lines = source
    ? inContext(source)
    : cut.clips.map(({ id, text }) => ({ text, isCurrent: id === selected }));
  const row = ({ text, isCurrent }) => element(isCurrent ? "div.current" : "div", {}, words(text));
  byId("script").replaceChildren(...lines.map(row));
  byId("script").querySelector(".current")?.scrollIntoView({ block: "nearest" });
});
