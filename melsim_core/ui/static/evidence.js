// A score as a sum of clues: a button for each, over the two melodies in which it lights up.

function render({ model, el }) {
  el.classList.add("ms-evidence");
  let [seen, chosen] = [null, 0];
  const redraw = follow(model, ["data"], () => {
    const data = model.get("data");
    const { clues } = data;
    const most = Math.max(1e-9, ...clues.map(({ gain }) => Math.abs(gain)));
    if (seen !== data) [seen, chosen] = [data, Math.max(0, clues.findIndex(({ gain }) => Math.abs(gain) === most))];
    const notesOf = (role, [start, stop]) => data[role].notes.slice(Math.max(0, start - data[role].first), Math.max(0, stop - data[role].first));

    const chips = clues.map(({ label, gain, query, tune }, k) => html("button", {
      class: `ms-name ms-clue ${tune.length ? "match" : "tune absent"}`, "data-key": String(k), "aria-pressed": String(k === chosen),
      style: `--shade: ${Math.round((60 * Math.abs(gain)) / most)}%`,
      onclick: () => ((chosen = k), redraw(), play([{ role: "query", notes: notesOf("query", query[0]) }])),
    }, html("span", {}, label), html("b", {}, gain || tune.length ? figure(gain) : "✗")));

    const rolls = ["query", "tune"].map((role) => {
      const { notes, title } = data[role];
      const scale = rollScale(extent(notes), 0, 760, 52);
      const shared = new Set(clues.flatMap((clue) => (clue.tune.length ? clue[role] : []).flatMap((span) => notesOf(role, span))));
      const lit = (clues[chosen]?.[role] ?? []).map((span) => notesOf(role, span)).filter((run) => run.length).map((run) => {
        const { start, end } = extent(run);
        return svg("rect", { class: "ms-lit", x: scale.x(start) - 1, width: scale.x(end) - scale.x(start) + 1, y: 0.5, height: 51, rx: 4 });
      });
      const [head, move] = playhead(scale);
      const bars = notes.map((note) => rollNote(scale, note, shared.has(note) ? "match" : `${role} faint`));
      const control = playButton(role === "query" ? "Query" : "Tune", `Play the ${role}`, () => [{ role, notes }], move);
      control.classList.add(role);
      const label = `${title || `The ${role}`}, with the notes that the two share in green`;
      return html("div", { class: "ms-bar" }, control,
        svg("svg", { viewBox: "0 0 760 52", role: "img", "aria-label": label }, rollFrame(scale), lit, bars, head));
    });

    const clue = clues[chosen];
    refill(el,
      html("div", { class: "ms-clues" }, chips, data.more > 0 && html("span", { class: "ms-small" }, `and ${data.more} lighter ones`)),
      html("div", { "aria-live": "polite" }, clue && [html("b", {}, `${clue.label}: `), clue.working]),
      rolls,
      html("div", { class: "ms-heading" }, data.answer.replace(" -", " −"), html("span", { class: "ms-title" }, data.tune.title)));
  });
  return silence;
}

export default { render };
