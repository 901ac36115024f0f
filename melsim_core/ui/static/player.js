// Melodies one above another, each with a button to play it.

function render({ model, el }) {
  follow(model, ["data"], () => {
    const { rolls = [] } = model.get("data");
    const bounds = extent(rolls.flatMap((roll) => roll.notes));
    const [width, height] = [780, clamp((bounds.high - bounds.low) * 5, 56, 96)];
    const parts = rolls.map(({ title, role, notes, stave, cut }, roll) => {
      const scale = rollScale(bounds, 0, width, height);
      const [line, move] = playhead(scale);
      const name = title || (role === "query" ? "Query" : "Melody");
      const drawing = svg(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": `Piano roll: ${name}` },
        rollFrame(scale),
        notes.map((note) => rollNote(scale, note, role)),
        line,
      );
      const written = stave.svg && drawStave(stave, name);
      const moved = (now) => {
        move(now);
        if (written) lightNote(written, now === null ? -1 : notes.findLastIndex(([onset]) => onset <= now));
      };
      const control = playButton("Play", `Play ${name}`, () => [{ role, notes }], moved);
      const turns = written && staveControls(stave, (lines) => tell(model, "turn", { roll, lines }), roll);
      const top = html("div", { class: "ms-bar" }, control, html("b", {}, name), cut && `(the first ${notes.length.toLocaleString("en")} notes)`, turns);
      return html("div", { class: "ms-player" }, top, drawing, written);
    });
    refill(el, parts);
  });
  return silence;
}

export default { render };
