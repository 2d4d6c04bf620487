// What buttons and keys do.

import { clamp } from "./dom.js";
import { want } from "./pieces.js";
import { player } from "./player.js";
import { holds, piecesFrom, sourceFrame, wholeEpisode } from "./programme.js";
import { post } from "./server.js";
import { change, clipNamed, episodeOf, mediaOf, on, report, say, select } from "./store.js";
import { selectedClip, setSource, state } from "./store.js";
import { framesIn } from "./timecode.js";

const CONTEXT_S = 2;
const PREFETCHED_S = 90;

let placeInCut = 0;
let lastSource = null;

export const clipAtPlayhead = () => state.cut.clips.find((clip) => holds(clip, player.frame));

export function showCut(frame = state.source ? placeInCut : player.frame) {
  if (state.source) {
    lastSource = { source: state.source, frame: player.frame };
    player.stop();
    setSource(null);
  }
  player.load(state.cut, frame);
}

/**
 * `offer` is {media, start, end}. It may have the `id` of a line or a moment, `isSpeech` for a run
 * of lines that has yet to be given clean edges, or the id of the `clip` that it is a part of.
 */
export function showSource(offer, frame = offer.start) {
  if (!state.source) placeInCut = player.frame;
  player.stop();
  player.load(wholeEpisode(offer.media), frame);
  setSource(offer);
}

const contextOf = (offer) => framesIn(CONTEXT_S, mediaOf(offer).clock);

const leadIn = (offer) => Math.max(0, offer.start - contextOf(offer));

/** Gets the start of what the pointer rests on, since a click may follow. */
export function expect(offer) {
  const episode = offer && wholeEpisode(offer.media);
  want("likely", episode?.size ? piecesFrom(episode, leadIn(offer), 1) : []);
}

export function watch(offer) {
  const context = contextOf(offer);
  showSource(offer, leadIn(offer));
  player.play(1, offer.end + context);
  if (offer.id || offer.isSpeech) markCleanEdges(offer, context).catch(report);
}

/** Moves the marks from the subtitles' times to the frames that adding it would take. */
async function markCleanEdges(offer, context) {
  const clean = await (await post("offer", wanted(offer))).json();
  if (state.source !== offer) return;
  setSource(clean);
  player.stopAt(clean.end + context);
}

export function switchView() {
  if (state.source) showCut();
  else if (lastSource?.source.media in state.cut.media) showSource(lastSource.source, lastSource.frame);
  else matchFrame();
}

/** Opens a clip in its episode, at the frame that is on screen. */
export function matchFrame(clip = selectedClip()) {
  const isOnIt = !state.source && holds(clip, player.frame);
  const frame = isOnIt ? sourceFrame(clip, player.frame, state.cut.clock) : clip.start;
  showSource({ media: clip.media, start: clip.start, end: clip.end, clip: clip.id }, frame);
}

export function goTo(clip) {
  showCut(clip.record[0]);
  select(clip.id);
}

export function playMarked() {
  const clip = selectedClip();
  const [start, end] = state.source ? [state.source.start, state.source.end] : clip.record;
  player.seek(start);
  player.play(1, end);
}

/** To the next or the last edit: a cut, or in an episode, the start of a line. */
export function jump(direction) {
  const { source, cut } = state;
  const edits = source
    ? [...episodeOf(source).lines.map((line) => line.start), source.start, source.end - 1]
    : cut.pictures.map((run) => run.record[0]);
  const ahead = edits.filter((frame) => (frame - player.frame) * direction > 0);
  player.stop();
  player.seek(direction > 0 ? Math.min(...ahead) : Math.max(...ahead));
}

/** `edge` is "start" or "end". A mark that passes the other takes that one along. */
export function setMark(edge, frame) {
  const { media, start, end, clip } = state.source;
  const { frames } = mediaOf(state.source);
  const marks = { media, start, end, clip, [edge]: frame };
  if (marks.start >= marks.end && edge === "start") marks.end = Math.min(frames, frame + end - start);
  if (marks.start >= marks.end) marks.start = Math.max(0, frame - (end - start));
  setSource(marks);
}

/** The frame on screen becomes the first or the last: of the marks, or of the clip in the cut. */
export function markHere(edge) {
  const beyond = edge === "end" ? 1 : 0;
  if (state.source) return setMark(edge, player.frame + beyond);
  const clip = clipAtPlayhead();
  const frame = clip && sourceFrame(clip, player.frame, state.cut.clock) + beyond;
  if (clip) trim(clip.id, edge, () => frame);
}

/** Afterwards the player rests on the edge that moved. */
async function moveEdge(id, edge, describe) {
  select(id);
  if (!(await change(describe))) return;
  const { record } = clipNamed(id);
  player.stop();
  showCut(edge === "start" ? record[0] : record[1] - 1);
}

/** `to` gives the edge's new frame, from the clip as it then is. */
export function trim(id, edge, to) {
  return moveEdge(id, edge, () => {
    const clip = clipNamed(id);
    const frame = clamp(to(clip), 0, mediaOf(clip).frames);
    const { start, end } = { ...clip, [edge]: frame };
    if (start >= end) say("A clip keeps one frame at least. Drop it instead.", true);
    return frame !== clip[edge] && start < end && { kind: "trim", clip: id, start, end };
  });
}

export const nudge = (edge, frames) => trim(state.selected, edge, (clip) => clip[edge] + frames);

export function trimByLine(edge, lines) {
  const clip = state.selected;
  return moveEdge(clip, edge, () => ({ kind: "trimLines", clip, [edge]: lines }));
}

const wanted = ({ id, media, start, end, isSpeech }) => ({ id, media, start, end, isSpeech });

async function changeAndShow(describe) {
  if (await change(describe)) goTo(selectedClip());
}

/** `place` counts from 0. With none, it goes after the selected clip. */
export function add(offer, place) {
  const after = () => state.cut.clips.indexOf(selectedClip()) + 1;
  return changeAndShow(() => ({ kind: "add", offer: wanted(offer), place: place ?? after() }));
}

export function swap(offer, clip = state.selected) {
  return changeAndShow(() => ({ kind: "swap", clip, offer: wanted(offer) }));
}

export function trimToMarks() {
  const { clip, start, end } = state.source;
  return changeAndShow(() => ({ kind: "trim", clip, start, end }));
}

export function useMarks() {
  if (state.source) return clipNamed(state.source.clip) ? trimToMarks() : add(state.source);
}

export function move(clip, place) {
  select(clip);
  return changeAndShow(() => ({ kind: "move", clip, place }));
}

export function shift(by) {
  const place = state.cut.clips.indexOf(selectedClip()) + by;
  if (state.cut.clips[place]) move(state.selected, place);
}

export const drop = (clip = state.selected) => change(() => ({ kind: "drop", clip }));

export function toggleLock(clip = state.selected) {
  return change(() => ({ kind: "lock", clip, locked: !clipNamed(clip).locked }));
}

export const uncover = (clip) => change(() => ({ kind: "uncover", clip }));

export const fit = (duration = null) => change(() => ({ kind: "fit", duration }));

export const undo = () => change(() => state.cut.canUndo && { kind: "undo" });

export const redo = () => change(() => state.cut.canRedo && { kind: "redo" });

on("cut", () => {
  const { cut } = state;
  if (!state.source) player.load(cut, player.frame);
  want("soon", cut.size ? piecesFrom(cut, 0, framesIn(PREFETCHED_S, cut.clock)) : []);
});

// The selection follows the playhead as it is moved, and not when the cut changes under it.
let followed = null;
on("position", () => {
  const hasMoved = followed !== (followed = player.frame);
  const clip = hasMoved && player.programme === state.cut && clipAtPlayhead();
  if (clip) select(clip.id);
});
