// Making elements. Strings only ever become text nodes, so nobody's words are read as markup.

export const byId = (id) => document.getElementById(id);

/** `element("b.loud", {title: "…"}, "text", child)`. A child that is falsy is left out. */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** `name` is its tooltip, and what a screen reader says. */
export function button(label, name, act, properties = {}) {
  const onclick = (event) => {
    event.stopPropagation();
    act(event);
  };
  return element("button", { title: name, ariaLabel: name, onclick, ...properties }, label);
}

export function icon(name) {
  return byId("icons").content.querySelector(`[data-name="${name}"]`).cloneNode(true);
}

/** Dialogue, which finds its own direction. */
export function words(text) {
  return element(text ? "p.words" : "p.words.wordless", { dir: "auto" }, text || "No dialogue");
}

export function tags({ reasons = [], warnings = [] }) {
  return element(
    "ul.tags",
    {},
    warnings.map((text) => element("li.warning", {}, text)),
    reasons.map((text) => element("li", { dir: "auto" }, text)),
  );
}

/** Puts an element over some frames of a strip that shows `view`. */
export function placed(made, start, end, view) {
  const percent = (frames) => `${(100 * frames) / (view.end - view.start)}%`;
  Object.assign(made.style, { left: percent(start - view.start), width: percent(end - start) });
  return made;
}

/** Calls `move` now and as the pointer moves, and `drop` when it is let go. */
export function follow(event, move, drop = () => {}) {
  const ended = new AbortController();
  const { signal } = ended;
  event.preventDefault();
  event.stopPropagation();
  document.activeElement?.blur();
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", (last) => (ended.abort(), drop(last)), { signal });
  addEventListener("pointercancel", () => ended.abort(), { signal });
  move(event);
}

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export const overlap = (a, b) => a.media === b.media && a.start < b.end && b.start < a.end;
