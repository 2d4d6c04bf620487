// One unbroken pass over a programme: its clock, and its sound with each run's levels.

import { SAMPLE_RATE, sound } from "./pieces.js";
import { soundsUnder } from "./programme.js";
import { fps } from "./timecode.js";

const LEAD_S = 0.03;
const FADE_S = 0.005;
const QUEUED_S = 1;
const FASTEST_HEARD = 2;

let context;

const prepare = () => (context ??= new AudioContext({ sampleRate: SAMPLE_RATE }));

/** Browsers allow sound only after a click or a key, so this is called from one. */
export const wake = async () => prepare().resume();

// Opening the sound device takes a moment, which the first click need not wait for.
addEventListener("pointermove", prepare, { once: true });

const gainOf = (decibels) => 10 ** (decibels / 20);

/** Linear in decibels between two keyframes, and held beyond the outer ones. */
function levelAt(levels, frame) {
  const next = levels.findIndex(([at]) => at > frame);
  if (next <= 0) return levels.at(next)[1];
  const [[from, before], [to, after]] = levels.slice(next - 1);
  return before + ((after - before) * (frame - from)) / (to - from);
}

export class Pass {
  #faders = new Map();
  #queued = new Map();

  /** From the frame `first`, at `speed` times normal, until it is stopped or reaches `end`. */
  constructor(programme, first, end, speed) {
    Object.assign(this, { programme, first, end, speed, rate: fps(programme.clock) });
    this.isHeard = context?.state === "running" && speed > 0 && speed <= FASTEST_HEARD;
    this.began = Math.round((this.#now + LEAD_S) * SAMPLE_RATE) / SAMPLE_RATE;
  }

  get #now() {
    return this.isHeard ? context.currentTime : performance.now() / 1000;
  }

  /** The frame whose sound is reaching the ear. */
  get frame() {
    const latency = this.isHeard ? (context.outputLatency ?? 0) : 0;
    const elapsed = Math.max(0, this.#now - latency - this.began);
    return this.first + Math.trunc(elapsed * this.speed * this.rate);
  }

  #when(frame) {
    return this.began + (frame - this.first) / this.rate / this.speed;
  }

  /** Queues the sound that is due soon, as far as it has arrived. */
  feed() {
    if (!this.isHeard) return;
    const { frame } = this;
    const end = Math.min(this.end, frame + QUEUED_S * this.rate * this.speed);
    for (const { run, path, seconds } of soundsUnder(this.programme, frame, end)) {
      const key = `${this.programme.sounds.indexOf(run)} ${path}`;
      const buffer = !this.#queued.has(key) && sound(path);
      if (!buffer) continue;
      const node = new AudioBufferSourceNode(context, { buffer, playbackRate: this.speed });
      const due = this.#when(seconds * this.rate);
      const start = Math.max(due, this.#when(Math.max(this.first, run.record[0])), this.#now);
      node.connect(this.#fader(run));
      node.start(start, (start - due) * this.speed);
      node.stop(Math.max(start, this.#when(Math.min(this.end, run.record[1]))));
      node.onended = () => this.#queued.set(key, null);
      this.#queued.set(key, node);
    }
  }

  #fader(run) {
    if (this.#faders.has(run)) return this.#faders.get(run);
    const [first, end] = [Math.max(this.first, run.record[0]), Math.min(this.end, run.record[1])];
    const [level, edges] = [new GainNode(context), new GainNode(context, { gain: 0 })];
    level.gain.setValueAtTime(gainOf(levelAt(run.levels, first - run.record[0])), this.#when(first));
    for (const [at, decibels] of run.levels.filter(([at]) => run.record[0] + at > first)) {
      level.gain.exponentialRampToValueAtTime(gainOf(decibels), this.#when(run.record[0] + at));
    }
    edges.gain.setValueAtTime(0, this.#when(first));
    edges.gain.linearRampToValueAtTime(1, this.#when(first) + FADE_S);
    edges.gain.setValueAtTime(1, this.#when(end) - FADE_S);
    edges.gain.linearRampToValueAtTime(0, this.#when(end));
    level.connect(edges).connect(context.destination);
    this.#faders.set(run, level);
    return level;
  }

  stop() {
    for (const node of this.#queued.values()) node?.stop();
  }
}
