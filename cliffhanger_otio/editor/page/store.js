// What the page shows. The cut belongs to the server, which saves a change before it answers.

import { NoAnswer, Refusal, ask, post } from "./server.js";

const LOOK_EVERY_MS = 1500;
const STOPPED = "cliffhanger has stopped. Run `cliffhanger edit` again to go on from the saved cut.";

export const state = {
  cut: null,
  /** Each episode's lines and moments. */
  library: null,
  /** The id of the clip that keys and buttons act on. */
  selected: null,
  /** The marked part of an episode, while the player shows that in place of the cut. */
  source: null,
};

const events = new EventTarget();
let queue = Promise.resolve();
let waiting = 0;
let refusals = 0;
let isStopped = false;

export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, (e) => listener(e.detail));
}

export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export const clipNamed = (id) => state.cut.clips.find((clip) => clip.id === id);

export const selectedClip = () => clipNamed(state.selected);

export const mediaOf = (item) => state.cut.media[item.media];

export const episodeOf = (item) => state.library.episodes.find((e) => e.media === item.media);

export function select(id) {
  if (id === state.selected) return;
  state.selected = id;
  emit("selection");
}

export function setSource(source) {
  state.source = source;
  emit("source");
}

export const say = (text, isError = false) => emit("message", { text, isError });

export function report(error) {
  isStopped ||= error instanceof NoAnswer;
  emit("saving", isStopped ? "stopped" : "saved");
  say(isStopped ? STOPPED : error.message, true);
  if (!(error instanceof NoAnswer || error instanceof Refusal)) reportError(error);
}

async function show(cut) {
  const isNewLibrary = cut.library !== state.library?.key;
  if (isNewLibrary) [state.library, state.source] = [await ask("library"), null];
  const before = state.cut?.clips ?? [];
  const added = cut.clips.find((clip) => !before.some(({ id }) => id === clip.id));
  const place = Math.max(0, before.findIndex(({ id }) => id === state.selected));
  state.cut = cut;
  state.selected = (added ?? selectedClip() ?? cut.clips[place] ?? cut.clips.at(-1)).id;
  if (isNewLibrary) emit("library");
  emit("cut");
}

/** Runs after all that was asked for earlier. */
export function inTurn(work) {
  queue = queue.then(work).catch(async (error) => {
    if (error instanceof Refusal && error.cut) await show(error.cut);
    refusals += 1;
    report(error);
    return false;
  });
  return queue;
}

/**
 * Resolves to whether it was made. `describe` is called in its turn, so that quick nudges add up.
 * Those that wait behind a refused change were meant for another cut, and are not sent.
 */
export function change(describe) {
  const refusalsBefore = refusals;
  waiting += 1;
  emit("saving", "saving");
  return inTurn(async () => {
    waiting -= 1;
    const wanted = refusals === refusalsBefore && describe();
    if (wanted) {
      const answer = await post("change", { version: state.cut.version, change: wanted });
      const { cut, notes } = await answer.json();
      await show(cut);
      const warnings = notes.filter((note) => note.is_warning);
      say([...new Set([...warnings, ...notes])].map(({ text }) => text).join(" "), warnings.length > 0);
    }
    if (!waiting && !isStopped) emit("saving", "saved");
    return Boolean(wanted);
  });
}

/** Shows the cut, and from then on whatever another tab or `revise` makes of it. */
export async function keepUp() {
  await inTurn(async () => {
    const cut = await ask("cut", { known: state.cut?.version ?? "" });
    const news = isStopped ? "" : cut && state.cut && "The cut was changed elsewhere. This is it now.";
    if (cut) await show(cut);
    if (typeof news === "string") say(news);
    if (!waiting) emit("saving", "saved");
    isStopped = false;
  });
  setTimeout(keepUp, LOOK_EVERY_MS);
}
