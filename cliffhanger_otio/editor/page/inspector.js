// Under the player: the selected clip's edges and alternatives, or what to do with the marks.

import * as actions from "./actions.js";
import { button, byId, element, tags, words } from "./dom.js";
import { card } from "./offers.js";
import { ask } from "./server.js";
import { clipNamed, mediaOf, on, report, selectedClip, state } from "./store.js";
import { length, timecode } from "./timecode.js";

const EDGES = { start: "In", end: "Out" };
const SETTLE_MS = 120;

const tools = element("div");
const heading = element("h2");
const alternatives = element("ol.cards", { id: "alternatives" });
byId("inspector").append(tools, heading, alternatives);

let listed = null;
let timer = 0;

/** An out point is named by its last frame, as in an NLE's viewer. */
function point(item, edge) {
  const text = timecode(item[edge] - (edge === "end" ? 1 : 0), mediaOf(item).clock);
  return element("output", { id: `${edge}-point`, ariaLive: "off" }, text);
}

function edgeTools(clip, edge) {
  const name = EDGES[edge];
  const byFrame = (label, by, how) =>
    button(label, `${name} a frame ${how}`, () => actions.nudge(edge, by), { className: "frame" });
  const byLine = (label, by, how) =>
    button(label, `${name} a line ${how}`, () => actions.trimByLine(edge, by));
  return element(
    "div.edge",
    {},
    element("span", {}, name),
    byLine("‹ line", -1, "earlier"),
    byFrame("−1", -1, "earlier"),
    point(clip, edge),
    byFrame("+1", 1, "later"),
    byLine("line ›", 1, "later"),
  );
}

function clipTools(clip) {
  const uncover = button("Remove cover", "Show the sync picture", () => actions.uncover(clip.id));
  return [
    element("div.row", {}, Object.keys(EDGES).map((edge) => edgeTools(clip, edge))),
    element("div.row", {}, tags(clip), clip.isCovered && uncover),
  ];
}

function sourceTools(source) {
  const mark = (edge) => {
    const name = EDGES[edge];
    const here = () => actions.markHere(edge);
    const set = button(name, `Mark ${name.toLowerCase()} (${name[0]})`, here, { className: "frame" });
    return element("div.edge", {}, set, point(source, edge));
  };
  const own = clipNamed(source.clip);
  const use = own
    ? button("Trim to marks", `Trim ${own.id} to the marks (Enter)`, actions.trimToMarks)
    : button("Add to the cut", "Add after the selected clip (Enter)", () => actions.add(source));
  const place = state.cut.clips.indexOf(selectedClip()) + 1;
  const swap = button(`Replace clip ${place}`, "Put it in the selected clip's place", () =>
    actions.swap(source),
  );
  use.className = "main";
  const duration = element("b", {}, length(source.end - source.start, mediaOf(source).clock));
  const buttons = element("div.edge.last", {}, own?.id !== state.selected && swap, use);
  return [element("div.row", {}, Object.keys(EDGES).map(mark), duration, buttons)];
}

async function listAlternatives(clip, key) {
  const offers = await ask("alternatives", { clip });
  if (key !== listed) return;
  const swap = (offer) => button("Swap", `Swap for ${offer.id}`, () => actions.swap(offer, clip));
  const none = element("li.nothing", {}, "Every other good moment is used, or is kept out.");
  alternatives.replaceChildren(...(offers.length ? offers.map((o) => card(o, swap(o))) : [none]));
  alternatives.inert = false;
}

on("cut selection source", () => {
  const clip = selectedClip();
  tools.replaceChildren(...(state.source ? sourceTools(state.source) : clipTools(clip)));
  heading.replaceChildren("Alternatives to", element("span.id", {}, clip.id), words(clip.text));
  const key = `${state.cut.version} ${clip.id}`;
  if (key === listed) return;
  [listed, alternatives.inert] = [key, true];
  clearTimeout(timer);
  const unlessOutdated = (error) => key === listed && report(error);
  timer = setTimeout(() => listAlternatives(clip.id, key).catch(unlessOutdated), SETTLE_MS);
});
