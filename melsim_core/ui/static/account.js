// A performance on a piano roll, over what was meant, with the hidden states and the errors found.

function render({ model, el }) {
  el.classList.add("ms-account");
  const [width, height] = [860, 170];
  let [seen, chosen] = [null, null];
  const redraw = follow(model, ["data"], () => {
    const data = model.get("data");
    const { sung, laid, written, lanes, remarks } = data;
    if (seen !== data) [seen, chosen] = [data, null];
    const scale = rollScale(extent([...sung, ...laid]), 26, width, height - 26);
    const left = (k) => (k < sung.length ? scale.x(sung[k][0]) : width - 4);
    const [head, move] = playhead(scale);
    const hear = (k) => {
      chosen = k;
      redraw();
      play([{ role: "query", notes: sung.slice(Math.max(0, remarks[k][2] - 2), remarks[k][2] + 3) }]);
    };

    const outlines = laid.map((note) => rollNote({ ...scale, thickness: scale.thickness + 6 }, note, "ms-meant"));
    const notes = sung.map((note, k) => rollNote(scale, note, k === remarks[chosen]?.[2] ? "query now" : "query"));
    const every = Math.ceil(sung.length / 30);
    const numbers = sung.map((note, k) => k % every === 0 &&
      svg("text", { class: "ms-small", x: scale.centre(note)[0], y: height + 14, "text-anchor": "middle" }, k + 1));
    const badges = remarks.map(([role, sign, note], k) => {
      const [x] = scale.centre(sung[note]);
      const under = laid.filter(([onset, length]) => scale.x(onset) <= x && x <= scale.x(onset + length));
      const y = scale.y(extent([sung[note], ...under]).high);
      const above = y - 20 - 17 * remarks.slice(0, k).filter((other) => other[2] === note).length;
      return svg("g", { class: `ms-badge ${role}`, transform: `translate(${x} ${Math.max(9, above)})` },
        svg("circle", { r: k === chosen ? 11 : 8 }), svg("text", { y: 4.5 }, sign));
    });
    const states = Object.entries(lanes).map(([name, values], row) => {
      const y = height + 20 + 20 * row;
      const starts = range(0, values.length).filter((k) => values[k] !== values[k - 1]);
      return [svg("text", { class: "ms-small", x: -10, y: y + 13 }, name), starts.map((k, n) => {
        const room = left(starts[n + 1] ?? values.length) - left(k) - 2;
        const role = values[k] === values[0] ? "tune" : "substitution";
        return [svg("rect", { class: `ms-band ${role}`, x: left(k), y, width: Math.max(1, room), height: 17, rx: 3 }),
          room > 6 * values[k].length && svg("text", { class: "ms-small", x: left(k) + 4, y: y + 13 }, values[k])];
      })].flat(2);
    });

    const buttons = [
      playButton("Sung", "Play what was sung", () => [{ role: "query", notes: sung }], move),
      playButton("Written", "Play the tune as it is written", () => [{ role: "tune", notes: written }]),
      playButton("Both", "Play both, in the singer's key and time", () => [{ role: "query", notes: sung }, { role: "tune", notes: laid }], move),
    ];
    buttons[0].classList.add("query");
    buttons[1].classList.add("tune");
    const chips = remarks.map(([role, sign, , words], k) => html("button", {
      class: `ms-name ms-remark ${role}`, "data-key": String(k), "aria-pressed": String(k === chosen), onclick: () => hear(k),
    }, html("b", { "aria-hidden": "true" }, sign), ` ${words}`));
    refill(el,
      html("div", { class: "ms-bar" }, buttons, html("b", {}, data.answer.replace("-", "−")),
        html("span", { class: "ms-legend" }, "Solid: sung. Outline: the tune, in the singer's key at that moment.")),
      svg("svg", { viewBox: `-10 0 ${width + 10} ${height + 60}`, role: "img", "aria-label": "Piano roll of the performance" },
        rollFrame(scale), outlines, notes, numbers, states, badges, head),
      html("div", { class: "ms-bar", role: "status" }, chips.length ? chips : "No errors."),
      data.truth && html("div", { class: "ms-truth" }, data.truth));
  });
  return silence;
}

export default { render };
