
// A producer's notes. Each is stored by itself, so that two tabs never overwrite each other's.
const notes = [...document.querySelectorAll(".note")];
const sendBar = document.querySelector(".send");
const keyOf = (note) => `cliffhanger ${document.title} ${document.body.dataset.version} ${note.name}`;
const writtenNotes = () => notes.filter((note) => note.value.trim());
let notesAreKept = true;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    notesAreKept = false;
  }
  const count = writtenNotes().length;
  const warning = notesAreKept ? "" : ". This browser will not keep notes: send them before closing.";
  say(`${count || "No"} note${count === 1 ? "" : "s"}${warning}`);
  for (const button of sendBar.querySelectorAll("button")) button.disabled = !count;
}

function say(words) {
  sendBar.querySelector("p").textContent = words;
}

function loadNotes() {
  withStorage((storage) => {
    for (const note of notes) {
      const stored = storage.getItem(keyOf(note)) ?? "";
      if (notesAreKept && note.value !== stored) note.value = stored;
    }
  });
}

function notesAsText() {
  const parts = writtenNotes().map(({ dataset, value }) =>
    [dataset.heading, dataset.line && `> ${dataset.line}`, value.trim()].filter(Boolean).join("\n"),
  );
  return [`Notes on ${document.title} (${sendBar.dataset.fps} fps)`, ...parts].join("\n\n") + "\n";
}

for (const note of notes) {
  note.addEventListener("input", () =>
    withStorage((storage) =>
      note.value ? storage.setItem(keyOf(note), note.value) : storage.removeItem(keyOf(note)),
    ),
  );
}

document.getElementById("copy-notes").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(notesAsText());
    say("Copied. Paste them into a message.");
  } catch {
    say("This browser does not allow copying. Download the notes instead.");
  }
});

document.getElementById("download-notes").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([notesAsText()], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: `${document.title} notes.txt` }).click();
});

addEventListener("beforeunload", (event) => {
  if (!notesAreKept && writtenNotes().length) event.preventDefault();
});
addEventListener("storage", loadNotes);
loadNotes();
