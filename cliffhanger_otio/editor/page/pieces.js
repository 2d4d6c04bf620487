// Short pieces of picture and sound, fetched in order of need and kept while there is room.
// They lie on a grid over each file, so a trim or a move needs nothing that is not here already.

import { request } from "./server.js";
import { emit, report, state } from "./store.js";

export const SAMPLE_RATE = 48000;
const KEPT_BYTES = 300e6;
const KEPT_PICTURES = 40;
const RETRY_AFTER_MS = 5000;

const pieces = new Map();
const pictures = new Map();
const loading = new Set();
const failed = new Set();
const wanted = { now: [], likely: [], waveform: [], stills: [], soon: [] };
let keptBytes = 0;

export function picturePiece(media, frame) {
  return `pictures/${media}/${Math.floor(frame / state.cut.media[media].pieceFrames)}`;
}

export const soundPiece = (media, number) => `sound/${media}/${number}`;

export const has = (path) => pieces.has(path);

export const hasFailed = (path) => failed.has(path);

function recall(kept, key) {
  const value = kept.get(key);
  if (kept.delete(key)) kept.set(key, value);
  return value;
}

export const sound = (path) => recall(pieces, path)?.content;

export function jpeg(media, frame) {
  const piece = recall(pieces, picturePiece(media, frame));
  return piece?.content[frame % state.cut.media[media].pieceFrames];
}

/** The decoded picture if it is ready. Otherwise it is set decoding, and `piece` is emitted. */
export function picture(media, frame) {
  const key = `${media}/${frame}`;
  const blob = !pictures.has(key) && jpeg(media, frame);
  if (blob) {
    const entry = {};
    pictures.set(key, entry);
    createImageBitmap(blob).then((bitmap) => emit("picture", (entry.bitmap = bitmap)));
    for (const [oldest, { bitmap }] of pictures) {
      if (pictures.size <= KEPT_PICTURES) break;
      pictures.delete(oldest);
      bitmap?.close();
    }
  }
  return recall(pictures, key)?.bitmap;
}

/** Replaces what is wanted at one of the urgencies in `wanted`. */
export function want(urgency, paths) {
  wanted[urgency] = paths;
  fetchNext();
}

// One at a time of each kind, since the server reads on far faster than it seeks. Only the very
// next piece that the player needs may overtake one that is on its way.
function fetchNext() {
  const isMissing = (path) => !pieces.has(path) && !failed.has(path);
  for (const kind of ["pictures", "sound"]) {
    const ofKind = (path) => path.startsWith(kind);
    const next = Object.values(wanted).flat().filter(ofKind).find(isMissing);
    const busy = [...loading].filter(ofKind);
    const mayOvertake = busy.length === 1 && next === wanted.now.find(ofKind);
    if (next && !loading.has(next) && (!busy.length || mayOvertake)) load(next);
  }
}

async function load(path) {
  loading.add(path);
  try {
    const response = await request(path);
    const data = await response.arrayBuffer();
    const lengths = response.headers.get("Picture-Lengths");
    keep(path, data.byteLength, lengths ? split(data, JSON.parse(lengths)) : samples(data));
  } catch (error) {
    failed.add(path);
    setTimeout(() => failed.delete(path), RETRY_AFTER_MS);
    report(error);
  }
  loading.delete(path);
  emit("piece", path);
  fetchNext();
}

function keep(path, bytes, content) {
  pieces.set(path, { bytes, content });
  keptBytes += bytes;
  const needed = new Set(Object.values(wanted).flat());
  for (const [oldest, piece] of pieces) {
    if (keptBytes <= KEPT_BYTES) break;
    if (!needed.has(oldest) && pieces.delete(oldest)) keptBytes -= piece.bytes;
  }
}

function split(data, lengths) {
  let end = 0;
  const type = "image/jpeg";
  return lengths.map((length) => new Blob([data.slice(end, (end += length))], { type }));
}

/** The left channel, then the right. */
function samples(data) {
  const both = new Float32Array(data);
  const length = both.length / 2;
  const buffer = new AudioBuffer({
    length: Math.max(1, length),
    numberOfChannels: 2,
    sampleRate: SAMPLE_RATE,
  });
  buffer.copyToChannel(both.subarray(0, length), 0);
  buffer.copyToChannel(both.subarray(length), 1);
  return buffer;
}
