// Plays a programme frame by frame on a canvas, at any speed and in either direction.
// The position that it emits as `position` is a frame of that programme.

import { byId, clamp } from "./dom.js";
import { Pass, wake } from "./mixer.js";
import { has, hasFailed, picture, want } from "./pieces.js";
import { piecesFrom, shownAt } from "./programme.js";
import { draw } from "./screen.js";
import { emit, on } from "./store.js";
import { framesIn } from "./timecode.js";

const FETCHED_AHEAD_S = 4;
const FETCHED_AROUND_S = 1;
const READY_TO_START_S = 0.3;
const DECODED_AHEAD = 6;
const HEARD_IN_A_STEP = 2;
const FASTEST = 8;

const canvas = byId("screen");

class Player {
  programme = null;
  frame = 0;
  /** Times normal: 0 when stopped, and negative in reverse. */
  speed = 0;
  #end = 0;
  #pass = null;
  #drawn = null;
  #glimpse = null;
  #request = 0;

  /** It goes on playing if it was. A programme with no size has no picture, and never plays. */
  load(programme, frame) {
    this.programme = programme;
    this.#end = programme.frames;
    this.#drawn = null;
    this.seek(frame);
  }

  seek(frame) {
    this.frame = clamp(frame, 0, this.programme.frames - 1);
    if (this.frame >= this.#end) this.#end = this.programme.frames;
    this.#restart();
  }

  /** With a blip of its sound, by which to find the edge of a word. */
  step(frames) {
    this.speed = 0;
    this.seek(this.frame + frames);
    if (!this.programme.size) return;
    const blip = () => new Pass(this.programme, this.frame, this.frame + HEARD_IN_A_STEP, 1).feed();
    wake().then(blip);
  }

  play(speed = 1, end = this.programme.frames) {
    if (!this.programme.size) return;
    if (speed > 0 && this.frame >= this.programme.frames - 1) this.frame = 0;
    [this.speed, this.#end] = [speed, Math.min(end, this.programme.frames)];
    this.#restart();
    wake().then(() => this.#pass && !this.#pass.isHeard && this.#restart());
  }

  stop() {
    this.speed = 0;
    this.#restart();
  }

  stopAt(end) {
    if (this.speed <= 0 || end <= this.frame || end === this.#end) return;
    this.#end = Math.min(end, this.programme.frames);
    this.#restart();
  }

  toggle() {
    if (this.speed) this.stop();
    else this.play();
  }

  /** Each press in the same direction doubles the speed. */
  shuttle(direction) {
    const isSameWay = Math.sign(this.speed) === direction;
    this.play(isSameWay ? clamp(2 * this.speed, -FASTEST, FASTEST) : direction);
  }

  /** Shows a frame of another programme, until it is called with none. */
  glimpse(programme, frame) {
    this.#glimpse = programme && { programme, frame };
    this.stop();
  }

  #restart() {
    this.#pass?.stop();
    this.#pass = null;
    this.refresh();
  }

  refresh() {
    cancelAnimationFrame(this.#request);
    if (!this.programme) return;
    if (this.speed) this.#advance();
    if (this.programme.size) this.#show(this.#glimpse ?? this);
    emit("position");
    if (this.speed) this.#request = requestAnimationFrame(() => this.refresh());
  }

  #needs(first, frames) {
    return piecesFrom(this.programme, first, frames * Math.sign(this.speed));
  }

  /** Where a piece is late, it waits for it rather than skip. */
  #advance() {
    const { programme, speed } = this;
    const lead = Math.min(framesIn(READY_TO_START_S, programme.clock), this.#end - this.frame);
    if (!this.#pass) {
      const needed = this.#needs(this.frame, Math.max(1, lead));
      if (needed.some(hasFailed)) this.speed = 0;
      if (!needed.every(has)) return;
      this.#pass = new Pass(programme, this.frame, this.#end, speed);
    }
    const due = this.#pass.frame;
    const frame = clamp(due, 0, this.#end - 1);
    const isHere = this.#needs(frame, 1).every(has);
    if (isHere) {
      this.frame = frame;
      this.#pass.feed();
    }
    if (isHere && due === frame) return;
    if (isHere) this.speed = 0;
    this.#pass.stop();
    this.#pass = null;
    if (!isHere) this.frame = clamp(this.frame + Math.sign(speed), 0, this.#end - 1);
  }

  #show({ programme, frame }) {
    const { speed } = this;
    const ahead = framesIn(speed ? FETCHED_AHEAD_S : FETCHED_AROUND_S, programme.clock);
    const behind = speed ? [] : piecesFrom(programme, frame, -2);
    want("now", [...piecesFrom(programme, frame, speed < 0 ? -ahead : ahead), ...behind]);
    const shown = shownAt(programme, frame);
    const name = `${shown.media ?? "board"}/${shown.frame ?? shown.title}`;
    if (name !== this.#drawn && draw(canvas, programme.size, shown)) this.#drawn = name;
    canvas.ariaBusy = name !== this.#drawn || Boolean(speed && !this.#pass);
    for (let count = 1; count <= DECODED_AHEAD; count++) {
      const next = shownAt(programme, frame + count * (speed || 1));
      if (next.media) picture(next.media, next.frame);
    }
  }
}

export const player = new Player();

on("piece picture", () => canvas.ariaBusy === "true" && player.refresh());
document.addEventListener("visibilitychange", () => document.hidden && player.stop());
