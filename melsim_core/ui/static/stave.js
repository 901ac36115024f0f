// A stave with its title, and buttons to turn its lines.

function render({ model, el }) {
  let [seen, drawing] = [null, null];
  follow(model, ["data", "marks"], () => {
    const data = model.get("data");
    if (!data.svg) return refill(el);
    if (seen !== data) {
      [seen, drawing] = [data, drawStave(data, data.title)];
      const controls = staveControls(data, (lines) => tell(model, "turn", { lines }));
      refill(el, html("div", { class: "ms-bar" }, html("b", { class: "ms-title" }, data.title), controls), drawing);
    }
    markNotes(drawing, model.get("marks"));
  });
}

export default { render };
