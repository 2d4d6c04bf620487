// Small pictures of clips, fetched once they are in view and the player needs nothing.

import { element } from "./dom.js";
import { jpeg, picturePiece, want } from "./pieces.js";
import { drawFitted } from "./screen.js";
import { mediaOf, on } from "./store.js";

const SIZE = { width: 192, height: 108 };

const drawn = new Map();
const subjects = new WeakMap();
const watched = new Set();
const inView = new Set();

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
  fill();
});

function forget(canvas) {
  watcher.unobserve(canvas);
  watched.delete(canvas);
  inView.delete(canvas);
}

function fill() {
  for (const canvas of watched) if (!canvas.isConnected) forget(canvas);
  const missing = [];
  for (const canvas of inView) {
    const { media, frame, key } = subjects.get(canvas);
    const blob = mediaOf({ media }) && jpeg(media, frame);
    if (blob) {
      forget(canvas);
      createImageBitmap(blob).then((bitmap) => {
        drawFitted(canvas, bitmap);
        drawn.set(key, canvas);
        bitmap.close();
      });
    } else if (mediaOf({ media })) missing.push(picturePiece(media, frame));
  }
  want("stills", missing);
}

/** From the middle of it, on the grid of pieces, so that a small trim keeps the same picture. */
export function still({ media, start, end }) {
  const { size, pieceFrames } = mediaOf({ media });
  if (!size) return null;
  const middle = (start + end) >> 1;
  const frame = Math.max(start, middle - (middle % pieceFrames));
  const [canvas, key] = [element("canvas.still", SIZE), `${media}/${frame}`];
  if (drawn.has(key)) {
    canvas.getContext("2d").drawImage(drawn.get(key), 0, 0);
  } else {
    subjects.set(canvas, { media, frame, key });
    watched.add(canvas);
    watcher.observe(canvas);
  }
  return canvas;
}

on("piece", fill);
