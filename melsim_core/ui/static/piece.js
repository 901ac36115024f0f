// A roll of several voices. Only the notes in the window are drawn; a map shows the whole piece.

// `picked(voice, note)` hears of clicks on notes. `controls` go before the roll's own.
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
      if (event.key === "Enter") pickFirst();
    },
  });
  const frame = svg("rect", { class: "ms-window", y: 0.5, height: mapHeight - 1 });
  const traced = svg("g");
  const whole = () => rollScale(bounds, 0, width, mapHeight);

  function drag(event) {
    if (!event.buttons) return;
    const box = map.getBoundingClientRect();
    const [left, right] = [bounds.start, bounds.end].map(whole().x);
    const share = (((event.clientX - box.left) / box.width) * width - left) / (right - left);
    look(bounds.start + share * (bounds.end - bounds.start) - span / 2);
  }

  // The keyboard's click: on the earliest note in the window, of the voices that are shown.
  function pickFirst() {
    const firsts = voices.map(({ notes }, voice) => [voice, notes.findIndex(([onset]) => onset >= start)]);
    const onset = ([voice, k]) => voices[voice].notes[k][0];
    const [first] = firsts.filter(([voice, k]) => heard(voice) && k >= 0).sort((a, b) => onset(a) - onset(b));
    if (first) picked(...first);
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
    const [plain, marked, uppermost] = [[], [], []];
    voices.forEach(({ title, notes }, voice) => notes.forEach(([onset, duration, pitch], k) => {
      if (onset + duration <= start || onset >= start + span) return;
      const [role, from] = [roles[voice][k], Math.max(onset, start)];
      const classes = `${role ? `${role} marked` : "tune"} ${heard(voice) ? "" : "faint"}`;
      const note = rollNote({ ...scale, thickness: role ? 7 : 4 }, [from, onset + duration - from, pitch], classes);
      note.append(svg("title", {}, `${noteName(pitch)}, ${title}`));
      note.addEventListener("click", () => picked(voice, k));
      (!role ? plain : role === marks.at(-1)[3] ? uppermost : marked).push(note);
    }));
    const [line, move] = playhead(scale);
    moveHead = move;
    refill(roll, rollFrame(scale), plain, marked, uppermost, line);
    const { x } = whole();
    build(frame, { x: x(start), width: Math.max(2, x(start + span) - x(start)) }, []);
    const [first, last, all] = [start, start + span, bounds.end].map((time) => Math.round(time / beat));
    build(map, { "aria-valuenow": String(first), "aria-valuemax": String(all) }, []);
    place.textContent = `beats ${first} to ${last} of ${all}`;
  }

  // Notes as one path on the map.
  function trace(notes, classes) {
    const { x, y } = whole();
    const dashes = notes.map(([onset, duration, pitch]) =>
      `M${x(onset).toFixed(1)} ${y(pitch).toFixed(1)}h${Math.max(1, x(onset + duration) - x(onset)).toFixed(1)}`);
    return svg("path", { class: classes, d: dashes.join("") });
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
    controls, playButton("Piece", "Play the piece from here", () => between(start), move),
    solo, button("−", "Zoom out", zoom(2)), button("+", "Zoom in", zoom(0.5)), place,
  );

  return {
    node: html("div", { class: "ms-piece" }, bar, roll, map),
    look, move, between,
    show(data) {
      ({ voices, beat } = data);
      [marks, bounds] = [[], extent(voices.flatMap((voice) => voice.notes))];
      refill(solo, html("option", { value: "" }, "All voices"), voices.map(({ title }, k) => html("option", { value: String(k) }, title)));
      refill(traced);
      refill(map, trace(voices.flatMap((voice) => voice.notes), "tune"), traced, frame);
      look(0, 48 * beat);
    },
    // Pick out stretches, each [voice, first note, end, role], with the last on top, and turn to a time.
    mark(stretches, time = start) {
      marks = stretches;
      refill(traced, marks.map(([voice, first, end, role]) => trace(voices[voice].notes.slice(first, end), `${role} marked`)));
      look(time < start || time > start + span * 0.7 ? time - span / 12 : start);
    },
  };
}

// A roll whose marks are the places where something is heard, with buttons to go through them.
function renderPiece({ model, el }) {
  let [marks, now] = [[], 0];
  const notes = ([voice, first, end]) => model.get("data").voices[voice].notes.slice(first, end);
  const alone = playButton("Alone", "Play the marked notes alone", () =>
    marks.slice(now, now + 1).map((mark) => ({ role: "query", notes: notes(mark) })), (time) => roll.move(time));
  const count = html("span", { class: "ms-count", role: "status" });
  const go = (to) => {
    now = (to + marks.length) % marks.length || 0;
    count.textContent = marks.length ? `${now + 1} of ${marks.length}` : "none";
    if (!marks.length) return roll.mark([]);
    const others = marks.filter((_, k) => k !== now).map((mark) => [...mark, "match"]);
    roll.mark([...others, [...marks[now], "query"]], notes(marks[now])[0][0]);
  };
  const controls = [button("‹", "Previous statement", () => go(now - 1)), count, button("›", "Next statement", () => go(now + 1)), alone];
  const roll = pieceRoll({ picked: (voice, note) => tell(model, "note", { voice, note }), controls });
  el.append(roll.node);
  let shown;
  follow(model, ["data", "marks"], () => {
    if (shown !== model.get("data")) roll.show((shown = model.get("data")));
    marks = model.get("marks").spans;
    go(model.get("marks").now);
  });
  return silence;
}
