// The episode's side: its tabs, and its search for words at once and for pictures on Enter.

import { byId, element } from "./dom.js";
import { card, episodeName, lineRow } from "./offers.js";
import { ask } from "./server.js";
import { on, report, selectedClip, state } from "./store.js";
import { counted } from "./timecode.js";
import { reveal, shownEpisode } from "./transcript.js";

const MOST_MATCHES = 200;
const query = byId("query");
const deeper = byId("search-deeper");

let tab = "transcript";
let searchable = [];

/** Without case, accents or punctuation. Japanese voicing marks tell words apart, and stay. */
function plain(text) {
  const letters = text.toLowerCase().normalize("NFKD").replace(/(?![\u3099\u309a])[\p{Mn}'’ـ]/gu, "");
  return letters.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim();
}

function matches() {
  const terms = plain(query.value).split(" ");
  const found = searchable.filter(({ text }) => terms.every((term) => text.includes(term)));
  return found.map(({ line }) => line);
}

function showPane() {
  const isSearching = Boolean(query.value.trim());
  const shown = isSearching ? "results" : tab;
  for (const name of ["transcript", "moments", "results"]) byId(`${name}-pane`).hidden = name !== shown;
  for (const name of ["transcript", "moments"]) byId(`show-${name}`).ariaSelected = name === shown;
  const { lines, moments } = shownEpisode();
  const found = isSearching ? matches() : [];
  byId("tally").textContent = {
    transcript: counted(lines.length, "line"),
    moments: counted(moments.length, "moment"),
    results: `In ${counted(found.length, "line")}${found.length > MOST_MATCHES ? `, ${MOST_MATCHES} shown` : ""}`,
  }[shown];
  const row = (line) => lineRow(line, episodeName(line));
  byId("matches").replaceChildren(...found.slice(0, MOST_MATCHES).map(row));
  byId("hits").replaceChildren();
  const by = state.cut.size ? "picture and meaning" : "meaning";
  Object.assign(deeper, { textContent: `Search by ${by} (Enter)`, disabled: false, hidden: false });
  if (shown === "transcript") reveal(state.source ?? selectedClip());
}

async function searchDeeper(event) {
  event.preventDefault();
  const asked = query.value;
  if (!asked.trim()) return;
  Object.assign(deeper, { textContent: "Searching… The first time may take a minute or two.", disabled: true });
  query.blur();
  const hits = await ask("search", { query: asked }).catch(report);
  if (asked !== query.value) return;
  if (!hits) return showPane();
  const none = element("li.nothing", {}, "Nothing looks or sounds like that.");
  byId("hits").replaceChildren(...(hits.length ? hits.map((hit) => card(hit)) : [none]));
  deeper.hidden = true;
}

export function clearSearch() {
  query.value = "";
  query.blur();
  showPane();
}

for (const name of ["transcript", "moments"]) {
  byId(`show-${name}`).onclick = () => {
    tab = name;
    clearSearch();
  };
}
query.oninput = showPane;
query.addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Escape" && !isComposing) clearSearch();
});
byId("search").onsubmit = deeper.onclick = searchDeeper;

on("episode", () => {
  const lines = state.library.episodes.flatMap((episode) => episode.lines);
  searchable = lines.map((line) => ({ line, text: plain(line.text) }));
  query.placeholder = `Search for words or ${state.cut.size ? "pictures" : "meaning"}`;
  if (!lines.length) tab = "moments";
  showPane();
});
