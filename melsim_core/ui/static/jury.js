// A tune and a version of it, to hear and grade; and the methods in order of agreement.

function render({ model, el }) {
  el.classList.add("ms-jury");
  const [pairBox, lists, verdict] = [html("div"), html("div"), html("div")];
  const status = html("div", { class: "ms-heading", role: "status" });
  el.append(pairBox, html("div", { class: "ms-halves" }, lists, html("div", {}, status, verdict)));

  function roll(bounds, notes, role, label, help) {
    const [width, height] = [420, 104];
    const scale = rollScale(bounds, 6, width, height - 12);
    const [line, move] = playhead(scale);
    const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": `Piano roll: ${label}` },
      rollFrame(scale), notes.map((note) => rollNote(scale, note, role)), line);
    // Both have one sound, so that only the notes differ.
    const control = playButton("Play", help, () => [{ role: "tune", notes }], move);
    return html("div", {}, html("div", { class: "ms-bar" }, control, html("b", {}, label)), drawing);
  }

  follow(model, ["data"], () => {
    const { title, tune, version, pair, scale, graded, agreement } = model.get("data");
    const bounds = extent([...tune, ...version]);
    const grades = scale.map((name, grade) => html("button", {
      "data-key": `grade-${grade}`, "aria-pressed": String(graded[pair]?.[1] === grade),
      onclick: () => (silence(), tell(model, "grade", { grade, pair })),
    }, name[0].toUpperCase() + name.slice(1)));
    refill(pairBox,
      html("div", { class: "ms-halves ms-pair" },
        roll(bounds, tune, "query", title, "Play the tune"),
        roll(bounds, version, "tune", `Version ${pair + 1} of ${graded.length}`, "Play the version")),
      html("div", { class: "ms-bar" }, html("b", {}, `To my ear, version ${pair + 1} is`), grades));

    const rows = graded.map((done, k) => html("li", { class: k === pair ? "chosen" : "" },
      html("button", { class: "ms-name", "data-key": String(k), "aria-pressed": String(k === pair), onclick: () => tell(model, "choose", { pair: k }) },
        `Version ${k + 1}${done ? `: ${done[0]}` : ""}`),
      html("span", { class: done ? "" : "ms-small" }, done ? scale[done[1]] : "not graded")));
    refill(lists, html("div", { class: "ms-ranking" }, html("div", { class: "ms-heading" }, "Your grades"), html("ol", {}, rows)));

    const [, most, of] = agreement[0];
    const best = agreement.filter(([, agreed]) => agreed === most).map(([name]) => name);
    status.textContent = !of ? "Give two versions different grades to see who agrees"
      : `Closest to your ear: ${best.length > 2 ? `${best.length} methods tie` : best.join(" and ")}`;
    refill(verdict, agreement.map(([name, agreed]) => html("div", { class: "ms-agrees" },
      html("span", { class: "ms-title", title: name }, name),
      html("span", { class: "ms-track" }, html("i", { class: of && agreed === most ? "match" : "tune", style: `width: ${of ? (100 * agreed) / of : 0}%` })),
      html("span", {}, of ? `${agreed} of ${of}` : "–"))),
    html("div", { class: "ms-small" }, "Of every two versions that you graded differently, how many a method puts in your order. A tie counts a half. Guessing would reach the dashed line."));
  });
  return silence;
}

export default { render };
