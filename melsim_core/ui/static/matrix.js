// Stepping through what Python computed. Steps count the cells, then the moves back along the path.

const END = -1;

function render({ model, el }) {
  let [choice, timer, revealed, rolls, seen] = [0, null, null, null, null];

  function read() {
    const [data, patch, cell, compact] = ["data", "patch", "cell", "compact"].map((name) => model.get(name));
    if (seen !== data) [seen, choice, revealed] = [data, 0, null];
    const cells = data.shape[0] * data.shape[1];
    const path = data.paths[choice];
    // The path's cells, each as [kind, i, j, the i and j before].
    const route = path ? [["start", ...path.start], ...path.moves] : [];
    const full = route.map((move, k) => [...move, ...(route[k - 1] ?? move).slice(1)]);
    const last = cells + route.length;
    const step = model.get("step") === END ? last : Math.min(model.get("step"), last);
    const tracing = step >= cells;
    const { right, cell: marked } = model.get("verdict");
    const solved = right && marked[0] * data.shape[1] + marked[1] === step;
    const asking = model.get("quiz") && !tracing && revealed !== step && !solved;
    const trail = tracing ? full.slice(Math.max(0, last - step - 1)) : [];
    const taken = new Set(route.map(([, i, j]) => `${i},${j}`));
    const others = step < last ? [] : data.paths.flatMap(({ start, moves }) => [start, ...moves.map((m) => m.slice(1))]);
    const tied = others.filter((other) => !taken.has(String(other)) && taken.add(String(other)));
    const spans = path && [0, 1].map((k) => [path.start[k], route.at(-1)[k + 1] + data.lag]);
    const filled = Math.min(cells, step + 1 - asking);
    return { data, patch, cell, compact, cells, path, route, last, step, tracing, asking, trail, tied, spans, filled };
  }

  function set(step, cell) {
    model.set("step", step);
    model.set("cell", cell);
    model.save_changes();
  }

  function go(wanted) {
    const { data, cells, route, last } = read();
    const step = clamp(wanted, 0, last);
    const onRoute = route[step < last ? last - step - 1 : route.length - 1];
    const k = Math.min(step, cells - 1);
    const cell = step >= cells && onRoute ? onRoute.slice(1) : [Math.floor(k / data.shape[1]), k % data.shape[1]];
    set(step === last ? END : step, cell);
  }

  // Look at a cell, filling the matrix that far if it is still empty.
  function choose(i, j) {
    const { data, step } = read();
    const cell = [clamp(i, 0, data.shape[0] - 1), clamp(j, 0, data.shape[1] - 1)];
    const index = cell[0] * data.shape[1] + cell[1];
    pause();
    set(index > step ? index : model.get("step"), cell);
  }

  function move(cellsOn, rowsOn = 0) {
    const { data, step, cells } = read();
    const wanted = step + cellsOn + rowsOn * data.shape[1];
    pause();
    if (rowsOn > 0 && step < cells - 1) go(Math.min(wanted, cells - 1));
    else go(rowsOn < 0 && step >= cells ? cells - 1 : wanted);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    run.textContent = "Run";
  }

  function start() {
    const { cells, step, last } = read();
    const stride = Math.ceil(cells / 400); // so that no matrix takes more than about half a minute
    if (step === last) go(0);
    run.textContent = "Pause";
    timer = setInterval(() => {
      const { step, last, route } = read();
      if (step === last) pause();
      else go(step < cells - 1 ? Math.min(step + stride, cells - 1) : step + Math.ceil(route.length / 100));
    }, clamp(20000 / cells, 70, 450));
  }

  const run = button("Run", "Run or pause", () => (timer ? pause() : start()));
  const scrubber = html("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => (pause(), go(+scrubber.value)) });
  const quiz = html("input", { type: "checkbox", onchange: () => {
    const { data, tracing } = read();
    model.set("quiz", quiz.checked);
    if (quiz.checked && tracing) go(data.shape[1] + 1);
    model.save_changes();
  } });
  const next = button("Cell ›", "Forward a cell", () => move(1));
  next.dataset.next = "";
  const transport = html(
    "div",
    { class: "ms-bar" },
    button("Start", "Back to the start", () => move(-Infinity)),
    button("« Row", "Back a row", () => move(0, -1)),
    button("‹ Cell", "Back a cell", () => move(-1)),
    run,
    next,
    button("Row »", "Forward a row", () => move(0, 1)),
    button("End", "Forward to the end", () => move(Infinity)),
    scrubber,
    html("label", {}, quiz, "Predict"),
  );

  const onkeydown = (event) => {
    const [i, j] = model.get("cell");
    const action = {
      ArrowRight: () => (read().tracing || j + 1 < read().data.shape[1] ? choose(i, j + 1) : choose(i + 1, i + 1 < read().data.shape[0] ? 0 : j)),
      ArrowLeft: () => choose(i, j - 1),
      ArrowDown: () => choose(i + 1, j),
      ArrowUp: () => choose(i - 1, j),
      " ": () => move(event.shiftKey ? -1 : 1),
      Home: () => move(-Infinity),
      End: () => move(Infinity),
    }[event.key];
    if (action && !(model.get("compact") && !event.key.startsWith("Arrow"))) (event.preventDefault(), action());
  };
  const onclick = ({ target }) => target.dataset.cell && choose(...target.dataset.cell.split(",").map(Number));
  const help = "The matrix. Arrow keys choose a cell, and the space bar takes a step.";
  const grid = html("div", { class: "ms-numbers", tabindex: 0, role: "application", "aria-label": help, title: help, onkeydown, onclick });
  const [heat, updateHeat] = heatMap(choose);
  const [question, updateQuestion] = quizForm(model, () => ((revealed = read().step), redraw()));
  const sums = html("div", { class: "ms-sums", "aria-live": "polite" });
  const status = html("div", { class: "ms-bar ms-status" });
  const drawing = html("div");
  const tuneTitle = html("span", { class: "ms-title" });

  const stretch = ({ data, tracing, spans }) => {
    const matched = tracing && spans ? data.tune.notes.slice(...spans[1]) : [];
    return { role: "tune", frames: data.frames, notes: matched.length ? matched : data.tune.notes };
  };
  const voice = (notes, { data } = read()) => ({ role: "query", frames: data.frames, notes: notes ?? data.query.notes });
  const together = () => {
    const state = { ...read(), tracing: true };
    return [stretch(state), voice(state.path?.together)];
  };
  const listen = html(
    "div",
    { class: "ms-bar" },
    playButton("Query", "Play the query", () => [voice()], (now) => rolls.moveQuery(now)),
    playButton("Tune", "Play the matched part of the tune", () => [stretch(read())], (now) => rolls.moveTune(now)),
    playButton("Both", "Play both, in one key and time", together, (now) => rolls.moveTune(now)),
    tuneTitle,
  );
  listen.children[0].classList.add("query");
  listen.children[1].classList.add("tune");
  const side = html("div", { class: "ms-rolls" }, listen, drawing);
  const compact = model.get("compact");
  el.append(html(
    "div",
    { class: compact ? "ms-matrix compact" : "ms-matrix" },
    !compact && transport,
    html("div", { class: "ms-stage" }, heat, grid, side, html("div", { class: "ms-working" }, sums, question)),
    status,
  ));

  function drawStatus({ data, step, last, tracing }) {
    const count = data.paths.length;
    const turn = (by) => () => {
      choice = (choice + by + count) % count;
      go(Infinity);
      redraw();
    };
    const arrows = [["‹", "Previous path", -1], ["›", "Next path", 1]].map(([label, help, by]) =>
      build(button(label, help, turn(by)), { "data-key": by }, []));
    const which = html("span", {}, `path ${choice + 1} of ${count}${data.morePaths ? "+" : ""} tied`);
    const text = !tracing ? `Filling in the ${data.costs ? "costs" : "scores"}` : data.answer + (step < last && count ? ". Tracing back" : "");
    refill(status, html("b", {}, text.replace(" -", " −")), step === last && (count > 1 || data.morePaths) &&
      html("span", {}, arrows[0], " ", which, " ", arrows[1]),
      html("span", { class: "ms-legend" }, legend(data)));
  }

  const redraw = follow(model, ["data", "patch", "step", "cell", "quiz", "verdict"], () => {
    const state = read();
    const view = closeUp(state);
    const open = state.asking && state.cell[0] * state.data.shape[1] + state.cell[1] === state.step;
    Object.assign(scrubber, { max: state.last, value: state.step });
    quiz.checked = model.get("quiz");
    updateHeat(state, view);
    if (view) {
      refill(grid, drawGrid(state, view));
      refill(sums, drawSums(state));
    }
    sums.hidden = open;
    updateQuestion(state, open);
    tuneTitle.textContent = state.data.tune.title;
    const wide = !compact && (state.data.heat || grid.firstChild.getAttribute("width") > 480);
    side.classList.toggle("wide", Boolean(wide));
    rolls = drawRolls(state, wide ? 800 : 340);
    refill(drawing, rolls.drawing);
    drawStatus(state);
  });
  return () => (pause(), silence());
}

export default { render };
