// Rows for what could go into the cut: a line, a moment, a search's hit or an alternative.

import { add, expect, watch } from "./actions.js";
import { button, element, icon, overlap, tags, words } from "./dom.js";
import { still } from "./stills.js";
import { mediaOf, on, state } from "./store.js";
import { length, timecode } from "./timecode.js";

const RESTING_MS = 150;

const offers = new WeakMap();
let restTimer = 0;

/** What is being dragged: {offer}, or {clip} with an id. */
export const dragged = { item: null };

export function draggable(row, item) {
  row.draggable = true;
  row.ondragstart = ({ dataTransfer }) => {
    dragged.item = item;
    dataTransfer.setData("application/x-cliffhanger", "");
  };
  row.ondragend = () => (dragged.item = null);
  return row;
}

function mark(row) {
  const offer = offers.get(row);
  const middle = { media: offer.media, start: (offer.start + offer.end) / 2 };
  middle.end = middle.start;
  row.classList.toggle("used", state.cut.clips.some((clip) => overlap(clip, middle)));
  row.classList.toggle("marked", Boolean(state.source) && overlap(state.source, middle));
}

function offerRow(selector, offer, ...children) {
  const row = element(`${selector}.offer`, { onclick: () => watch(offer) }, ...children);
  row.onpointerenter = () => (restTimer = setTimeout(() => expect(offer), RESTING_MS));
  row.onpointerleave = () => (clearTimeout(restTimer), expect(null));
  offers.set(row, offer);
  mark(row);
  return draggable(row, { offer });
}

const addButton = (offer) => button(icon("add"), "Add to the cut", () => add(offer), { className: "add" });

/** Nothing, where there is only one episode. */
export function episodeName(item) {
  return state.library.episodes.length > 1 && element("span", { dir: "auto" }, mediaOf(item).name);
}

export function lineRow(line, where = false) {
  const time = element("time", {}, timecode(line.start, mediaOf(line).clock).slice(0, 8));
  const warnings = line.warnings.length && tags(line);
  const body = element("div", {}, words(line.text), warnings, where && element("p.facts", {}, where));
  const row = offerRow("li.line", line, time, body);
  row.append(addButton(line));
  row.title = `${line.id} · score ${line.score.toFixed(2)}`;
  row.style.setProperty("--heat", line.heat);
  return row;
}

/** Such as `L12kq  01:00:04:07  3:12`. */
export function facts(clip, ...more) {
  const { clock } = mediaOf(clip);
  return element(
    "p.facts",
    {},
    more,
    element("span.id", {}, clip.id),
    episodeName(clip),
    element("span.at", {}, timecode(clip.start, clock)),
    element("b", { title: "Seconds and frames" }, length(clip.end - clip.start, clock)),
  );
}

export function card(offer, action = addButton(offer)) {
  const rank = offer.rank && element("b.rank", {}, `#${offer.rank}`);
  const body = element("div", {}, words(offer.text), tags(offer), facts(offer, rank));
  return offerRow("li.card", offer, still(offer), body, action);
}

on("cut source", () => document.querySelectorAll(".offer").forEach(mark));
