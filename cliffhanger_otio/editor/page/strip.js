// The timeline under the player: the cut against its slot, or an episode around the marks.

import { setMark, trim } from "./actions.js";
import { byId, clamp, element, follow, placed } from "./dom.js";
import { player } from "./player.js";
import { wholeEpisode } from "./programme.js";
import { episodeOf, mediaOf, on, say, select, state } from "./store.js";
import { counted, fps, framesIn } from "./timecode.js";
import { drawLevels, drawWaveform } from "./waveform.js";

const AROUND_MARKS_S = 5;
const ROOM_AFTER_CUT = 1.03;
const MOST_TICKS = 12;
const TICKS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800];

const strip = byId("strip");
const tracks = byId("tracks");

/** The frames that it shows. */
let view = { start: 0, end: 1 };
let waveform = null;
let isHeld = false;

function frameAt({ clientX }) {
  const { left, width } = strip.getBoundingClientRect();
  return view.start + ((clientX - left) / width) * (view.end - view.start);
}

const block = (selector, [start, end], ...children) =>
  placed(element(selector, {}, ...children), start, end, view);

const label = (text) => element("span", { dir: "auto" }, text);

function ticks(clock) {
  const step = TICKS_S.find((s) => view.end / fps(clock) / s <= MOST_TICKS) ?? TICKS_S.at(-1);
  const frames = step * Math.round(fps(clock));
  const count = Math.ceil((view.end / ROOM_AFTER_CUT + 1) / frames);
  const tick = (_, n) => block("i.tick", [n * frames, n * frames], `${n * step}`);
  return Array.from({ length: count }, tick);
}

/** While an edge is dragged, the player shows the frame that it has reached. */
function trimHandle(clip, edge, box) {
  const { clock, frames } = mediaOf(clip);
  const scale = fps(clock) / fps(state.cut.clock);
  const [least, most] = edge === "start" ? [0, clip.end - 1] : [clip.start + 1, frames];
  const onpointerdown = (event) => {
    const travelled = (at) => Math.round((frameAt(at) - frameAt(event)) * scale);
    const reached = (at) => clamp(clip[edge] + travelled(at), least, most);
    const move = (at) => {
      const by = reached(at) - clip[edge];
      const [start, end] = clip.record;
      placed(box, ...(edge === "start" ? [start + by / scale, end] : [start, end + by / scale]), view);
      player.glimpse(wholeEpisode(clip.media), reached(at) - (edge === "end" ? 1 : 0));
      say(`${clip.id}: ${counted(Math.abs(by), "frame")} ${by < 0 ? "earlier" : "later"}`);
    };
    isHeld = true;
    select(clip.id);
    follow(event, move, async (at) => {
      await trim(clip.id, edge, () => reached(at));
      isHeld = false;
      player.glimpse(null);
      draw();
    });
  };
  return element(`i.handle.${edge}`, { onpointerdown, title: "Drag to trim" });
}

function cutTracks() {
  const { clips, covers, boards, music, frames, slotFrames, clock } = state.cut;
  view = { start: 0, end: Math.max(frames, slotFrames ?? 0) * ROOM_AFTER_CUT };
  const clipBlock = (clip, index) => {
    const box = block("div.block.clip", clip.record, label(`${index + 1}`));
    box.classList.toggle("selected", clip.id === state.selected);
    box.classList.toggle("locked", clip.locked);
    box.append(trimHandle(clip, "start", box), trimHandle(clip, "end", box));
    return Object.assign(box, { title: clip.text });
  };
  return [
    ...ticks(clock),
    ...clips.map(clipBlock),
    ...covers.map(({ record }) => Object.assign(block("div.block.cover", record), { title: "Cover" })),
    ...boards.map(({ record, name }) => block("div.block.board", record, label(name))),
    ...music.map((bed) => block("div.block.music", bed.record, drawLevels(bed))),
    ...(slotFrames ? [block("div.beyond", [slotFrames, view.end])] : []),
  ];
}

function markHandle(edge) {
  const onpointerdown = (event) => {
    const move = (at) => {
      const { start, end } = state.source;
      const [least, most] = edge === "start" ? [view.start, end - 1] : [start + 1, view.end];
      const frame = clamp(Math.round(frameAt(at)), least, most);
      setMark(edge, frame);
      player.seek(frame - (edge === "end" ? 1 : 0));
    };
    isHeld = true;
    player.stop();
    follow(event, move, () => (isHeld = false));
  };
  return element(`i.handle.${edge}`, { onpointerdown, title: "Drag to move the mark" });
}

function sourceTracks(source) {
  const { lines, shots } = episodeOf(source);
  const isInView = (start, end) => start < view.end && end > view.start;
  const lineBlock = ({ start, end, text }) =>
    block("div.block.said", [Math.max(start, view.start), end], label(text));
  waveform = element("canvas.waveform");
  drawWaveform(waveform, player.programme, view);
  return [
    waveform,
    ...shots.filter((at) => isInView(at, at)).map((at) => block("i.shot", [at, at])),
    ...lines.filter(({ start, end }) => isInView(start, end)).map(lineBlock),
    block("div.marks", [source.start, source.end], markHandle("start"), markHandle("end")),
  ];
}

function viewAround(start, end) {
  const { clock, frames } = mediaOf(state.source);
  const around = framesIn(AROUND_MARKS_S, clock);
  view = { start: Math.max(0, start - around), end: Math.min(frames, end + around) };
}

function draw() {
  tracks.replaceChildren(...(state.source ? sourceTracks(state.source) : cutTracks()));
  placed(byId("playhead"), player.frame, player.frame + 1, view);
}

strip.onpointerdown = (event) => {
  const move = (at) => player.seek(clamp(Math.floor(frameAt(at)), view.start, view.end - 1));
  player.stop();
  follow(event, move);
};

on("source", () => {
  const { source } = state;
  if (source && !isHeld) viewAround(source.start, source.end);
  draw();
});
on("cut", draw);
on("selection", () => isHeld || draw());
on("piece", (path) => {
  if (state.source && path.startsWith("sound")) drawWaveform(waveform, player.programme, view);
});
on("position", () => {
  const { frame } = player;
  const isOfSource = state.source && player.programme.pictures[0].media === state.source.media;
  if (isOfSource && !player.programme.clips && (frame < view.start || frame >= view.end)) {
    viewAround(frame, frame);
    draw();
  }
  placed(byId("playhead"), frame, frame + 1, view);
});
