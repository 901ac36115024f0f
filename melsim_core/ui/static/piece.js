// A roll of several voices. Only the notes in the window are drawn; a map shows the whole piece.

// `picked(voice, note, onset)` hears of clicks on notes. `controls` replace the button that plays.
function pieceRoll({ picked = () => {}, height = 190, controls = null } = {}) {
  const [width, mapHeight] = [900, 44];
  let [voices, marks, beat, bounds] = [[], [], 1, extent([])];
  let [start, span, moveHead] = [0, 1, () => {}];

  const solo = html("select", { "aria-label": "Voices to show and play", onchange: () => draw() });
  const heard = (voice) => solo.value === "" || +solo.value === voice;
  const place = html("span", { class: "ms-small" });
  const roll = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Piano roll of the piece" });
  const map = svg("svg", {
    class: "ms-map", viewBox: `0 0 ${width} ${mapHeight}`, tabindex: "0", role: "slider",
    "aria-label": "Place in the piece, in beats", "aria-valuemin": "0",
    onpointerdown: drag, onpointermove: drag,
    onkeydown(event) {
      const to = { ArrowLeft: start - span / 4, ArrowRight: start + span / 4, Home: 0, End: bounds.end }[event.key];
      if (to !== undefined) (event.preventDefault(), look(to));
    },
  });
  const frame = svg("rect", { class: "ms-window", y: 0.5, height: mapHeight - 1 });
  const whole = () => rollScale(bounds, 0, width, mapHeight);

  function drag(event) {
    if (!event.buttons) return;
    const box = map.getBoundingClientRect();
    const [left, right] = [bounds.start, bounds.end].map(whole().x);
    const share = (((event.clientX - box.left) / box.width) * width - left) / (right - left);
    look(bounds.start + share * (bounds.end - bounds.start) - span / 2);
  }

  // Move the window to start at a time, and to last so many seconds.
  function look(from, seconds = span) {
    span = Math.min(Math.max(seconds, 1), bounds.end - bounds.start);
    start = clamp(from, bounds.start, bounds.end - span);
    draw();
  }

  function draw() {
    const scale = rollScale({ ...bounds, start, end: start + span }, 0, width, height);
    const roles = voices.map(() => []);
    for (const [voice, first, end, role] of marks) for (let k = first; k < end; k++) roles[voice][k] = role;
    const [plain, marked] = [[], []];
    voices.forEach(({ title, notes }, voice) => notes.forEach(([onset, duration, pitch], k) => {
      if (onset + duration <= start || onset >= start + span) return;
      const [role, from] = [roles[voice][k], Math.max(onset, start)];
      const classes = `${role ? `${role} marked` : "tune"} ${heard(voice) ? "" : "faint"}`;
      const note = rollNote({ ...scale, thickness: role ? 7 : 4 }, [from, onset + duration - from, pitch], classes);
      note.append(svg("title", {}, `${noteName(pitch)}, ${title}`));
      note.addEventListener("click", () => picked(voice, k, onset));
      (role ? marked : plain).push(note);
    }));
    const [line, move] = playhead(scale);
    moveHead = move;
    refill(roll, rollFrame(scale), plain, marked, line);
    const { x } = whole();
    build(frame, { x: x(start), width: Math.max(2, x(start + span) - x(start)) }, []);
    const [first, last, all] = [start, start + span, bounds.end].map((time) => Math.round(time / beat));
    build(map, { "aria-valuenow": String(first), "aria-valuemax": String(all) }, []);
    place.textContent = `beats ${first} to ${last} of ${all}`;
  }

  function drawMap() {
    const { x, y } = whole();
    const trace = (notes, classes) => svg("path", {
      class: classes,
      d: notes.map(([onset, duration, pitch]) =>
        `M${x(onset).toFixed(1)} ${y(pitch).toFixed(1)}h${Math.max(1, x(onset + duration) - x(onset)).toFixed(1)}`).join(""),
    });
    const stretches = marks.map(([voice, first, end, role]) => trace(voices[voice].notes.slice(first, end), `${role} marked`));
    refill(map, trace(voices.flatMap((voice) => voice.notes), "tune"), stretches, frame);
  }

  // Put the playhead at a time, turning the page if need be. Given null, hide it.
  function move(now) {
    if (now !== null && now < bounds.end && (now > start + span || now < start - 0.2)) look(now);
    moveHead(now);
  }

  // The voices from one time to another, for `play`. Those in a mark are hummed, to stand out.
  const between = (from, to = Infinity) => voices.flatMap(({ notes }, voice) => {
    const inside = (k) => marks.some((mark) => mark[0] === voice && mark[1] <= k && k < mark[2]);
    const wanted = (hummed) => notes.filter(([onset], k) => onset >= from && onset < to && inside(k) === hummed);
    return heard(voice) ? [{ role: "tune", notes: wanted(false) }, { role: "query", notes: wanted(true) }] : [];
  });

  const zoom = (times) => () => look(start + (span * (1 - times)) / 2, span * times);
  const bar = html(
    "div", { class: "ms-bar" },
    controls ?? playButton("Play", "Play the piece from here", () => between(start), move),
    solo, button("−", "Zoom out", zoom(2)), button("+", "Zoom in", zoom(0.5)), place,
  );

  return {
    node: html("div", { class: "ms-piece" }, bar, roll, map),
    look, move, between,
    show(data) {
      ({ voices, beat } = data);
      [marks, bounds] = [[], extent(voices.flatMap((voice) => voice.notes))];
      refill(solo, html("option", { value: "" }, "All voices"), voices.map(({ title }, k) => html("option", { value: String(k) }, title)));
      drawMap();
      look(0, 48 * beat);
    },
    // Pick out stretches, each [voice, first note, end, role].
    mark(stretches) {
      marks = stretches.filter(([voice]) => voice < voices.length);
      drawMap();
      draw();
    },
  };
}

function renderPiece({ model, el }) {
  const roll = pieceRoll({ picked: (voice, note) => tell(model, "note", { voice, note }) });
  el.append(roll.node);
  follow(model, ["data"], () => (roll.show(model.get("data")), roll.mark(model.get("marks"))));
  follow(model, ["marks"], () => roll.mark(model.get("marks")));
  return silence;
}
