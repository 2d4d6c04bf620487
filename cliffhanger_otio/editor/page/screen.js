// Drawing one frame.

import { picture } from "./pieces.js";
import { state } from "./store.js";

const WHOLE = [0, 0, 1, 1];

/** A part of a picture, as large as fits in the middle of black. */
export function drawFitted(canvas, bitmap, [left, top, width, height] = WHOLE) {
  const pen = canvas.getContext("2d", { alpha: false });
  const part = [width * bitmap.width, height * bitmap.height];
  const scale = Math.min(canvas.width / part[0], canvas.height / part[1]);
  const size = part.map((side) => side * scale);
  const corner = [(canvas.width - size[0]) / 2, (canvas.height - size[1]) / 2];
  pen.fillStyle = "#000";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "medium";
  pen.drawImage(bitmap, left * bitmap.width, top * bitmap.height, ...part, ...corner, ...size);
}

function drawTitle(canvas, title) {
  const pen = canvas.getContext("2d", { alpha: false });
  pen.fillStyle = "#000";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const font = `600 ${canvas.height / 10}px system-ui, sans-serif`;
  Object.assign(pen, { font, fillStyle: "#fff", textAlign: "center", textBaseline: "middle" });
  pen.fillText(title, canvas.width / 2, canvas.height / 2, 0.9 * canvas.width);
}

/** Whether it could be drawn. Until it can, the last picture stays. */
export function draw(canvas, [width, height], shown) {
  const bitmap = shown.media in state.cut.media && picture(shown.media, shown.frame);
  if (shown.media && !bitmap) return false;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (bitmap) drawFitted(canvas, bitmap, shown.crop);
  else drawTitle(canvas, shown.title);
  return true;
}
