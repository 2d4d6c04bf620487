// The keyboard, as an NLE has it.

import * as actions from "./actions.js";
import { byId, element } from "./dom.js";
import { player } from "./player.js";
import { selectedClip, state } from "./store.js";
import { fps } from "./timecode.js";

let isKHeld = false;

const second = () => Math.round(fps(player.programme.clock));
const shuttle = (direction) => (isKHeld ? player.step(direction) : player.shuttle(direction));
const inCut = (act) => () => state.source || act();

function goToEdge(edge) {
  const [start, end] = state.source ? [state.source.start, state.source.end] : selectedClip().record;
  player.stop();
  player.seek(edge === "start" ? start : end - 1);
}

function stopAndHold() {
  isKHeld = true;
  player.stop();
}

const help = () => byId("keys").showModal();

/** What each group does, and the action of each of its keys. A third item lets them repeat. */
const GROUPS = [
  ["Play or stop", { Space: () => player.toggle() }],
  ["Play the selected clip, or from mark to mark", { "Shift+Space": actions.playMarked }],
  [
    "Reverse, stop, forward. Again for faster; with K held, a frame",
    { J: () => shuttle(-1), K: stopAndHold, L: () => shuttle(1) },
  ],
  ["A frame", { "←": () => player.step(-1), "→": () => player.step(1) }, true],
  ["A second", { "Shift+←": () => player.step(-second()), "Shift+→": () => player.step(second()) }, true],
  ["The previous or next edit, or line", { "↑": () => actions.jump(-1), "↓": () => actions.jump(1) }, true],
  ["The start or the end", { Home: () => player.seek(0), End: () => player.seek(Infinity) }],
  [
    "Mark in or out. In the cut, trim the clip to here",
    { I: () => actions.markHere("start"), O: () => actions.markHere("end") },
  ],
  ["Go to the in or the out", { "Shift+I": () => goToEdge("start"), "Shift+O": () => goToEdge("end") }],
  ["Add what is marked, or trim its clip to the marks", { Enter: actions.useMarks }],
  ["Between the cut and the source", { Q: actions.switchView }],
  ["Match frame: open the clip in its episode", { F: inCut(actions.matchFrame) }],
  ["Move the clip earlier or later", { "Alt+↑": () => actions.shift(-1), "Alt+↓": () => actions.shift(1) }],
  ["Drop the clip", { Delete: inCut(actions.drop), Backspace: inCut(actions.drop) }],
  ["Undo, redo", { "Ctrl+Z": actions.undo, "Ctrl+Shift+Z": actions.redo, "Ctrl+Y": actions.redo }, true],
  ["Search", { "/": () => byId("query").select() }],
  ["These keys", { "?": help }],
];

const ARROWS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };

/** On a keyboard without Latin letters, a key goes by its place. ⌘ counts as Ctrl. */
function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if ("/?".includes(key) && !ctrlKey && !metaKey) return key;
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held, letter ?? ARROWS[key] ?? key].filter(Boolean).join("+");
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  const [, acts, repeats] = GROUPS.find(([, keys]) => name in keys) ?? [];
  const pressesButton = event.target.matches("button") && ["Space", "Enter"].includes(name);
  if (!acts || !state.cut || pressesButton || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  if (!event.repeat || repeats || isKHeld) acts[name]();
});
addEventListener("keyup", (event) => nameOf(event).endsWith("K") && (isKHeld = false));
addEventListener("blur", () => (isKHeld = false));

// A button that is clicked takes no focus, so that Space still plays. Tab reaches it as ever.
addEventListener("mousedown", (event) => {
  if (event.target.closest("input, select, dialog")) return;
  document.activeElement.blur();
  if (event.target.closest("button")) event.preventDefault();
});

byId("show-keys").onclick = help;
byId("key-list").append(
  ...GROUPS.flatMap(([purpose, keys]) => [
    element("dt", {}, Object.keys(keys).map((name) => element("kbd", {}, name))),
    element("dd", {}, purpose),
  ]),
);
