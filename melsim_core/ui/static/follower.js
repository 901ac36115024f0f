// A score along the top and a recording down the side. Each path is a list of [beat, second].

function render({ model, el }) {
  const [width, height] = [900, 336];
  let [at, matrix, tempo] = [0, null, null];
  const data = () => model.get("data");
  const where = html("span", { class: "ms-where" });
  const status = html("div", { role: "status" });
  const cursor = svg("path", { class: "ms-crosshair" });
  const [control, start] = samplePlayer(model, "Listen", "Play the recording", moved, () => (at < data().seconds - 0.2 ? at : 0));
  const roll = pieceRoll({ height: 110, controls: [control, where], picked });
  const chart = svg("svg", {
    viewBox: `0 0 ${width} ${height}`, class: "ms-chart", tabindex: "0", role: "slider", "aria-valuemin": "0",
    "aria-label": "Place in the recording, in seconds. The arrow keys go from note to note.",
    onclick(event) {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
      const { box } = matrix;
      if (y > box.y && y < box.y + box.height) return start(((y - box.y) / box.height) * data().seconds);
      const away = ([beat]) => Math.abs(matrix.x(beat) - x);
      if (x > box.x) start(data().paths.flat().reduce((a, b) => (away(b) < away(a) ? b : a))[1]);
    },
    onkeydown(event) {
      const times = data().paths.flat().map(([, second]) => second);
      const [before, after] = [times.findLast((time) => time < at - 0.15) ?? 0, times.find((time) => time > at + 0.01) ?? at];
      const to = { ArrowLeft: before, ArrowUp: before, ArrowRight: after, ArrowDown: after, Home: 0, End: times.at(-1) }[event.key];
      if (to !== undefined) (event.preventDefault(), start(to));
      else if (event.key === " ") (event.preventDefault(), control.click());
    },
  });
  el.append(html("div", { class: "ms-recording" }, roll.node, chart, status));

  function picked(voice, note) {
    const { voices, beat: pace } = data().piece;
    const beat = voices[voice].notes[note][0] / pace;
    const chord = data().paths.flat().find(([each]) => Math.abs(each - beat) < 0.01)?.[1];
    roll.mark([[voice, note, note + 1, "query"]]);
    if (chord === undefined) (silence(), (where.textContent = "That note was not heard."));
    else start(chord);
  }

  // The beat that sounds at a second, or null outside the score.
  function beatAt(second) {
    const path = data().paths.find((each) => each[0][1] <= second && second <= each.at(-1)[1]);
    if (!path) return null;
    const k = path.findLastIndex(([, time]) => time <= second);
    const [[beat, time], [next, then]] = [path[k], path[k + 1] ?? [path[k][0], Infinity]];
    return beat + ((next - beat) * (second - time)) / (then - time);
  }

  function moved(now) {
    at = Math.min(now ?? at, data().seconds);
    const beat = beatAt(at);
    roll.move(beat === null ? null : beat * data().piece.beat);
    const upright = beat === null ? "" : `M${matrix.x(beat)} 16V${tempo.box.y + tempo.box.height}`;
    cursor.setAttribute("d", `M36 ${matrix.y(at)}H${matrix.box.x + matrix.box.width}${upright}`);
    where.textContent = `${at.toFixed(1)} s${beat === null ? "" : `, beat ${beat.toFixed(1)}`}`;
    build(chart, { "aria-valuenow": at.toFixed(2), "aria-valuemax": data().seconds.toFixed(2) }, []);
  }

  follow(model, ["busy"], () => el.setAttribute("aria-busy", model.get("busy")));
  follow(model, ["data"], () => {
    const { piece, seconds, beats, heard, written, costs, paths, tempi } = data();
    const paces = tempi.flat().map(([, pace]) => pace).sort((a, b) => a - b);
    const fastest = 1.1 * Math.min(paces.at(-1), 2.5 * paces[paces.length >> 1]) + 1;
    const score = axes([124, 16, 766, 48], beats, [12, 0]);
    const recording = axes([36, 82, 84, 166], [0, 12], [0, seconds]);
    matrix = axes([124, 82, 766, 166], beats, [0, seconds]);
    tempo = axes([124, 266, 766, 54], beats, [fastest, 0.9 * Math.min(paces[0], fastest / 2)]);
    const [route, named] = [paths.map(matrix.line).join(""), [0, 4, 7, 11]];
    const name = (k, x, y, anchor) => svg("text", { class: "ms-small", x, y, "text-anchor": anchor }, NAMES[k]);
    refill(chart,
      score.title("The score's chroma"), score.image(written), named.map((k) => name(k, 120, score.y(k + 0.5) + 4, "end")),
      recording.title("Recording's"), recording.image(heard), recording.side(" s"),
      named.map((k) => name(k, recording.x(k + 0.5), 261, "middle")),
      matrix.title("Costs (bright is alike) and the cheapest path"), matrix.image(costs),
      svg("path", { class: "ms-route edge", d: route }), svg("path", { class: "ms-route", d: route }),
      tempo.title("Tempo, in beats a minute, at each beat"), tempo.frame(), tempo.side(), tempo.bottom(),
      svg("path", { class: "ms-curve query", d: tempi.map((curve) => tempo.line(curve.map(([beat, pace]) => [beat, Math.min(pace, fastest)]))).join("") }),
      cursor);
    status.textContent = data().status;
    roll.show(piece);
    at = 0;
    moved(null);
  });
  return silence;
}

export default { render };
