// Frames as an editor reads them. A clock is {rate: [numerator, denominator], start, dropFrame}.

export const fps = (clock) => clock.rate[0] / clock.rate[1];

export const framesIn = (seconds, clock) => Math.round(seconds * fps(clock));

export function timecode(frame, clock) {
  const base = Math.round(fps(clock));
  const dropped = clock.dropFrame ? base / 15 : 0;
  const tenMinutes = base * 600 - dropped * 9;
  let count = (clock.start + frame) % (tenMinutes * 144);
  const minutes = Math.floor(Math.max(0, (count % tenMinutes) - dropped) / (base * 60 - dropped));
  count += dropped * (9 * Math.floor(count / tenMinutes) + minutes);
  const seconds = Math.floor(count / base);
  const fields = [seconds / 3600, (seconds / 60) % 60, seconds % 60, count % base];
  const [h, m, s, f] = fields.map((field) => String(Math.floor(field)).padStart(2, "0"));
  return `${h}:${m}:${s}${clock.dropFrame ? ";" : ":"}${f}`;
}

/** Seconds and frames, with minutes and hours only where there are any: 4:12, 1:00:00. */
export function length(frames, clock) {
  return timecode(frames, { ...clock, start: 0 }).replace(/^(00:){0,2}0?/, "");
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
