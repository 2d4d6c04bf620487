// The cut's clips as a list, into which clips and offers are dragged.

import { add, drop, goTo, matchFrame, move, toggleLock } from "./actions.js";
import { button, byId, element, icon, tags, words } from "./dom.js";
import { draggable, dragged, facts } from "./offers.js";
import { still } from "./stills.js";
import { clipNamed, on, state } from "./store.js";
import { counted, length } from "./timecode.js";

const list = byId("clips");
const rows = () => [...list.querySelectorAll(".clip")];

function row(clip, index) {
  const { id, locked, role, warnings } = clip;
  const lock = button(icon(locked ? "locked" : "unlocked"), "Lock", () => toggleLock(id), {
    ariaPressed: locked,
  });
  const place = element("b.rank", {}, String(index + 1));
  const made = element(
    "li.card.clip",
    { onclick: () => goTo(clip), ondblclick: ({ target }) => target.closest("button") || matchFrame(clip) },
    still(clip),
    element("div", {}, words(clip.text), tags({ warnings }), facts(clip, place, role && element("span.role", {}, role))),
    element("div.buttons", {}, lock, button(icon("drop"), "Drop", () => drop(id))),
  );
  made.dataset.id = id;
  return draggable(made, { clip: id });
}

function extra(label, name, frames) {
  const time = element("b", {}, length(frames, state.cut.clock));
  return element("li.extra", {}, element("span", {}, label), element("p", { dir: "auto" }, name), time);
}

function markSelection() {
  for (const each of rows()) each.classList.toggle("selected", each.dataset.id === state.selected);
  list.querySelector(".selected").scrollIntoView({ block: "nearest" });
}

/** How many clips lie above the pointer. */
function gapAt({ clientY }) {
  const boxes = rows().map((each) => each.getBoundingClientRect());
  return boxes.filter(({ top, height }) => top + height / 2 < clientY).length;
}

function showGap(gap) {
  rows().forEach((each, index, all) => {
    each.classList.toggle("gap-above", index === gap);
    each.classList.toggle("gap-below", index === gap - 1 && gap === all.length);
  });
}

list.ondragenter = list.ondragover = (event) => {
  if (!dragged.item) return;
  event.preventDefault();
  showGap(gapAt(event));
};
list.ondragleave = () => showGap(-1);
list.ondrop = (event) => {
  event.preventDefault();
  const [{ clip, offer }, gap] = [dragged.item, gapAt(event)];
  const from = state.cut.clips.indexOf(clipNamed(clip));
  const place = gap > from ? gap - 1 : gap;
  showGap(-1);
  if (offer) add(offer, gap);
  else if (place !== from) move(clip, place);
};

on("cut", () => {
  const { clips, boards, music } = state.cut;
  const frames = ({ record }) => record[1] - record[0];
  list.replaceChildren(
    ...clips.map(row),
    ...boards.map((board) => extra("End board", board.name, frames(board))),
    ...music.map((bed) => extra("Music", state.cut.media[bed.media].name, frames(bed))),
  );
  byId("clip-count").textContent = counted(clips.length, "clip");
  markSelection();
});
on("selection", markSelection);
