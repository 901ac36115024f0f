// A stave that Python has engraved. Its SVG is made from numbers alone, and holds no user's text.

function drawStave({ svg: source, width, names }, title) {
  const drawing = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  build(drawing, { class: "ms-stave", width, role: "img", "aria-label": `Stave of ${title || "the melody"}: ${names}` }, []);
  return drawing;
}

// Give some notes, each as [place, kind], a colour and a sign, in place of any that had them.
function markNotes(drawing, marks) {
  for (const note of drawing.querySelectorAll(".marked")) {
    note.classList.remove("marked", note.dataset.kind);
    note.querySelector("text")?.remove();
  }
  for (const [place, kind] of marks) {
    const notes = drawing.querySelectorAll(`.n${place}`);
    for (const note of notes) note.classList.add("marked", (note.dataset.kind = kind));
    if (!notes.length || !SIGNS[kind]) continue;
    const [x, y] = notes[0].querySelector("use").getAttribute("transform").match(/-?[\d.]+/g).map(Number);
    const bottom = +notes[0].closest(".staff").querySelector(":scope > path:nth-of-type(5)").getAttribute("d").split(" ")[1];
    notes[0].append(svg("text", { x: x + 110, y: Math.max(y + 440, bottom + 560) }, SIGNS[kind]));
  }
}

// The buttons that call `turn` with -1 or 1, and what the stave shows.
function staveControls({ more, caption }, turn, key = "") {
  const buttons = [["‹", "Earlier bars"], ["›", "Later bars"]].map(([label, help], k) =>
    build(button(label, help, () => more[k] && turn(2 * k - 1)), { "data-key": `turn${k}${key}`, "aria-disabled": String(!more[k]) }, []));
  return [more.includes(true) && buttons, html("span", { class: "ms-small" }, caption)];
}

// Light up one note of a stave or, given -1, none.
function lightNote(drawing, place) {
  for (const note of drawing.querySelectorAll(".note")) note.classList.toggle("now", note.classList.contains(`n${place}`));
}
