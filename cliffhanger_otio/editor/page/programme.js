// What the player plays: the cut, or a whole episode. Each has a clock, a size, frames, `pictures`
// with the topmost first, and `sounds`. A run of either takes the timeline frames in its `record`.

import { picturePiece, soundPiece } from "./pieces.js";
import { state } from "./store.js";
import { fps } from "./timecode.js";

const BACKWARD_BLOCK_PIECES = 4;

export function wholeEpisode(media) {
  const { clock, size, frames } = state.cut.media[media];
  const record = [0, frames];
  const sounds = [{ media, record, startSeconds: 0, levels: [[0, 0]] }];
  return { clock, size, frames, pictures: [{ media, record, start: 0 }], sounds };
}

export const holds = ({ record }, frame) => record[0] <= frame && frame < record[1];

/** Another rate drops or repeats frames, as it does in an NLE. */
export function sourceFrame(run, frame, clock) {
  if (run.isStill) return 0;
  const [own, timeline] = [state.cut.media[run.media].clock.rate, clock.rate];
  const elapsed = ((frame - run.record[0]) * own[0] * timeline[1]) / (own[1] * timeline[0]);
  return run.start + Math.floor(elapsed);
}

/** {media, frame, crop}, or {title} for a board that has no picture yet. */
export function shownAt(programme, frame) {
  const run = programme.pictures.find((each) => holds(each, frame));
  if (!run?.media) return { title: run?.title ?? "" };
  const source = sourceFrame(run, frame, programme.clock);
  return { media: run.media, frame: source, crop: run.crops?.[source - run.start] };
}

/** Each piece of sound under some frames, with the timeline seconds at which it would start. */
export function* soundsUnder(programme, first, end) {
  const rate = fps(programme.clock);
  for (const run of programme.sounds) {
    const { pieceSeconds } = state.cut.media[run.media];
    const [from, to] = [Math.max(first, run.record[0]), Math.min(end, run.record[1])];
    const origin = run.record[0] / rate - run.startSeconds;
    const pieceAt = (frame) => (frame / rate - origin) / pieceSeconds;
    const rounding = 1e-9;
    if (from >= to) continue;
    for (let number = Math.floor(pieceAt(from) + rounding); number < pieceAt(to) - rounding; number++) {
      yield { run, path: soundPiece(run.media, number), seconds: origin + number * pieceSeconds };
    }
  }
}

/** The pieces of picture for so many frames from `first`, or back from it, in order of need. */
export function picturesFrom(programme, first, frames) {
  const paths = new Set();
  const step = Math.sign(frames);
  for (let at = first; at !== first + frames && at >= 0 && at < programme.frames; at += step) {
    const { media, frame } = shownAt(programme, at);
    if (!media) continue;
    if (step < 0) {
      // A long-GOP file can only be read forwards, so one seek is made to serve several pieces.
      const { pieceFrames } = state.cut.media[media];
      const block = frame - (frame % (pieceFrames * BACKWARD_BLOCK_PIECES));
      for (let early = block; early < frame; early += pieceFrames) paths.add(picturePiece(media, early));
    }
    paths.add(picturePiece(media, frame));
  }
  return [...paths];
}

export function piecesFrom(programme, first, frames) {
  const sounds = [...soundsUnder(programme, first, first + Math.max(1, frames))];
  sounds.sort((a, b) => a.seconds - b.seconds);
  return [...picturesFrom(programme, first, frames), ...sounds.map(({ path }) => path)];
}
