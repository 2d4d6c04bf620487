// Sound, drawn.

import { element } from "./dom.js";
import { SAMPLE_RATE, sound, want } from "./pieces.js";
import { soundsUnder } from "./programme.js";
import { fps } from "./timecode.js";

const SIZE = { width: 1200, height: 80 };
const LONGEST_DRAWN_S = 120;
const QUIETEST_WAVE_DB = -54;
const LEVEL_RANGE_DB = 30;

/** Peaks on a scale of decibels, on which the breath before a word shows. */
export function drawWaveform(canvas, programme, view) {
  const rate = fps(programme.clock);
  const seconds = (view.end - view.start) / rate;
  const isDrawn = programme.size && seconds <= LONGEST_DRAWN_S;
  const pieces = isDrawn ? [...soundsUnder(programme, view.start, view.end)] : [];
  const { width, height } = Object.assign(canvas, SIZE);
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#7fb2e5" });
  const step = (seconds * SAMPLE_RATE) / width;
  want("waveform", pieces.map(({ path }) => path));
  for (const piece of pieces.filter(({ path }) => sound(path))) {
    const samples = sound(piece.path).getChannelData(0);
    const offset = (view.start / rate - piece.seconds) * SAMPLE_RATE;
    for (let x = 0; x < width; x++) {
      const edges = [x, x + 1].map((at) => Math.max(0, offset + at * step));
      let peak = 0;
      for (const sample of samples.subarray(...edges)) peak = Math.max(peak, Math.abs(sample));
      const tall = height * Math.max(0, 1 - (20 * Math.log10(peak)) / QUIETEST_WAVE_DB);
      pen.fillRect(x, (height - tall) / 2, 1, tall);
    }
  }
}

/** A bed's keyframes, which show where it dips under dialogue. */
export function drawLevels({ record, levels }) {
  const canvas = element("canvas", SIZE);
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#7fb2e5" });
  const loudest = Math.max(...levels.map(([, decibels]) => decibels));
  const frames = record[1] - record[0];
  pen.moveTo(0, SIZE.height);
  for (const [frame, decibels] of [[0, levels[0][1]], ...levels, [frames, levels.at(-1)[1]]]) {
    pen.lineTo((frame / frames) * SIZE.width, ((loudest - decibels) / LEVEL_RANGE_DB) * SIZE.height);
  }
  pen.lineTo(SIZE.width, SIZE.height);
  pen.fill();
  return canvas;
}
