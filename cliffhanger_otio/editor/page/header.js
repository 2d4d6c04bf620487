// The cut's name, its length against the slot, and what was last said of it.

import { fit, redo, undo } from "./actions.js";
import { byId } from "./dom.js";
import { on, state } from "./store.js";
import { counted, fps, length, timecode } from "./timecode.js";

const SAVING = { saving: "Saving…", saved: "Saved", stopped: "Not connected" };
const slot = byId("slot");

function excessText({ frames, slotFrames, clock }) {
  if (!slotFrames) return "";
  if (frames === slotFrames) return "On time";
  const excess = Math.abs(frames - slotFrames);
  const amount = excess < fps(clock) ? counted(excess, "frame") : length(excess, clock);
  return `${amount} ${frames > slotFrames ? "long" : "short"}`;
}

on("cut", () => {
  const { cut } = state;
  const isOffSlot = Boolean(cut.slotFrames) && cut.frames !== cut.slotFrames;
  document.title = `${cut.file} – cliffhanger`;
  document.body.classList.toggle("paper", !cut.size);
  Object.assign(byId("name"), { textContent: cut.file, title: cut.path });
  byId("length").textContent = timecode(cut.frames, { ...cut.clock, start: 0 });
  Object.assign(byId("excess"), { textContent: excessText(cut), className: isOffSlot ? "off" : "" });
  slot.value = cut.slotSeconds ?? "";
  byId("fit").disabled = !isOffSlot;
  byId("undo").disabled = !cut.canUndo;
  byId("redo").disabled = !cut.canRedo;
});

on("saving", (how) => Object.assign(byId("saving"), { textContent: SAVING[how], className: how }));

on("message", ({ text, isError }) => {
  Object.assign(byId("message"), { textContent: text, className: isError ? "error" : "" });
});

slot.onchange = async () => {
  if (slot.value && slot.reportValidity()) await fit(slot.valueAsNumber);
  slot.value = state.cut.slotSeconds ?? "";
};
slot.addEventListener("keydown", ({ key }) => key === "Enter" && slot.blur());
slot.onfocus = () => slot.select();
byId("fit").onclick = () => fit();
byId("undo").onclick = undo;
byId("redo").onclick = redo;
