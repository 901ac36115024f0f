// "Predict this cell": the learner gives a value and where it comes from, and Python marks it.

function quizForm(model, reveal) {
  const prompt = html("b");
  const input = html("input", { type: "text", inputmode: "decimal", size: 4, "aria-label": "The cell's value" });
  const verdict = html("div", { class: "ms-verdict", role: "status" });
  const guess = (direction) => () =>
    tell(model, "guess", { cell: model.get("cell"), value: input.value, direction });
  const form = html(
    "div",
    { class: "ms-bar" },
    prompt, input, "from",
    button("↖ diagonal", "From the diagonal", guess("diagonal")),
    button("↑ above", "From above", guess("above")),
    button("← left", "From the left", guess("left")),
    button("• start", "From a fresh start", guess("start")),
    button("Show me", "Show me", reveal),
  );
  let asked;
  const update = ({ cell, data }, open) => {
    if (form.contains(document.activeElement) && !open) {
      form.closest(".ms-matrix").querySelector("[data-next]").focus();
    }
    form.hidden = !open;
    if (asked !== String(cell)) [asked, input.value] = [String(cell), ""];
    prompt.textContent = `${data.letter}[${cell}], ${compared(data, cell)}, is`;
    const marked = model.get("verdict");
    const current = model.get("quiz") && String(marked.cell) === String(cell);
    verdict.hidden = !current;
    verdict.textContent = current ? `${marked.right ? "✓" : "✗"} ${marked.reason}` : "";
    verdict.className = `ms-verdict ${marked.right ? "match" : "deletion"}`;
  };
  return [html("div", {}, form, verdict), update];
}
