
// Each rank over the curves takes the lowest row that has room. The cut's come first, and one
// that finds none shows only under the pointer.
const LABEL_ROWS = 3;
const LABEL_GAP_PX = 3;

function stackLabels(plot) {
  const rows = Array.from({ length: LABEL_ROWS }, () => []);
  const labels = [...plot.querySelectorAll(".bands span")];
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const apart = (a, b) => a.right + LABEL_GAP_PX <= b.left || b.right + LABEL_GAP_PX <= a.left;
  for (const [index, box] of boxes.entries()) {
    const row = rows.findIndex((taken) => taken.every((other) => apart(box, other)));
    rows[row]?.push(box);
    labels[index].classList.toggle("crowded", row < 0);
    labels[index].style.setProperty("--row", Math.max(row, 0));
  }
  plot.style.setProperty("--rows", rows.filter((taken) => taken.length).length);
}

function stackAllLabels() {
  document.querySelectorAll(".plot").forEach(stackLabels);
}

addEventListener("resize", stackAllLabels);
stackAllLabels();
