// A table of tinted cells, some of which are buttons.

function render({ model, el }) {
  el.classList.add("ms-table");
  // The buttons are one stop for the Tab key; the arrows move among them.
  const onkeydown = (event) => {
    const [down, along] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    const cell = event.target.closest("td");
    if (down === undefined || !cell) return;
    event.preventDefault();
    cell.closest("table").rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + along]?.querySelector("button")?.focus();
  };
  follow(model, ["data"], () => {
    const { rows, caption } = model.get("data");
    const stop = rows.flat().find((cell) => cell.chosen) ?? rows.flat().find((cell) => cell.key !== null);
    const lines = rows.map((row, i) => html("tr", {}, row.map((cell, j) => {
      const { text, role, shade, key, chosen } = cell;
      const attributes = { class: `${role} ${chosen ? "chosen" : ""}`, style: role && `--shade: ${Math.round(60 * shade)}%` };
      // On pointerdown, since the table may be drawn again before the button comes up.
      const choose = () => tell(model, "choose", { key });
      const onclick = (event) => event.detail || choose();
      const content = key === null ? text : html("button", {
        class: "ms-name", "data-key": String(key), tabindex: cell === stop ? "0" : "-1", onpointerdown: choose, onclick,
      }, text);
      return html(text && !(i && j) ? "th" : "td", attributes, content);
    })));
    refill(el, html("div", { class: "ms-heading", role: "status" }, caption), html("table", { onkeydown }, lines));
  });
}

export default { render };
