// A stave with its title, and buttons to turn its lines.

function render({ model, el }) {
  follow(model, ["data"], () => {
    const data = model.get("data");
    if (!data.svg) return refill(el);
    const controls = staveControls(data, (lines) => tell(model, "turn", { lines }));
    refill(el, html("div", { class: "ms-bar" }, html("b", { class: "ms-title" }, data.title), controls), drawStave(data, data.title));
  });
}

export default { render };
