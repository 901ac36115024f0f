// A piano keyboard. A key sounds at once, and Python is told its pitch.

const TYPED = "awsedftgyhujkolp"; // the computer's keys, from middle C up

function render({ model, el }) {
  const { low, high } = model.get("data");
  const strike = (pitch) => {
    play([{ role: "tune", notes: [[0, 0.4, pitch]] }]);
    keys[pitch - low].animate([{ background: "var(--ms-query)" }, {}], 350);
    tell(model, "strike", { pitch });
  };
  const keys = range(low, high + 1).map((pitch) => {
    const black = noteName(pitch).length > 2;
    const label = [html("span", {}, TYPED[pitch - 60] ?? ""), html("b", {}, black ? "" : noteName(pitch)), html("span", {}, pitch)];
    return html("button", {
      class: `ms-name ${black ? "black" : "white"}`, tabindex: pitch === 60 ? "0" : "-1",
      "aria-label": noteName(pitch), onclick: () => strike(pitch),
    }, label);
  });
  const onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const typed = TYPED.indexOf(event.key.toLowerCase());
    if (by) keys[keys.indexOf(event.target) + by]?.focus();
    else if (typed >= 0 && !event.repeat && !event.ctrlKey && !event.metaKey) strike(60 + typed);
  };
  el.append(html("div", { class: "ms-piano", role: "group", "aria-label": "Piano keyboard", onkeydown }, keys));
}

export default { render };
