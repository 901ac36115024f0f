// A histogram whose bars can be dragged, over the score that each bar comes to.

const [LEFT, RIGHT, WIDTH, TOP, BASE] = [46, 630, 640, 2, 128];

function render({ model, el }) {
  el.classList.add("ms-bars");
  const help = "Drag over the bars to reshape them. Or use the arrow keys.";
  const stage = svg("svg", { viewBox: `0 0 ${WIDTH} ${BASE + 58}`, width: WIDTH, role: "group", "aria-label": help });
  const caption = html("div", { class: "ms-small" });
  el.append(stage, caption);

  // Heights are square roots, so that a rare error can be seen beside a common one.
  const height = (count) => Math.min(1, Math.sqrt(count / model.get("data").most));
  const count = (height) => Math.round(clamp(height, 0, 1) ** 2 * model.get("data").most);
  const slot = () => (RIGHT - LEFT) / model.get("data").bins.length;
  let [wanted, sent, last, chosen] = [null, null, null, null];
  const counts = () => (wanted?.length === model.get("data").bins.length ? wanted : model.get("data").counts);

  // Only the latest shape is sent, and only once the one before has come back.
  function reshape(changes) {
    const next = counts().map((now, k) => changes[k] ?? now);
    if (String(next) === String(counts())) return;
    wanted = next;
    if (!sent) tell(model, "reshape", { counts: (sent = wanted) });
    draw();
  }
  function paint({ clientX, clientY }) {
    const box = stage.getBoundingClientRect();
    const [x, y] = [clientX - box.x, clientY - box.y].map((pixels) => (pixels * WIDTH) / box.width);
    const k = clamp(Math.floor((x - LEFT) / slot()), 0, counts().length - 1);
    const swept = range(Math.min(k, last ?? k), Math.max(k, last ?? k) + 1).filter((j) => j === k || j !== last);
    last = k;
    reshape(Object.fromEntries(swept.map((j) => [j, count((BASE - y) / (BASE - TOP))])));
  }
  stage.addEventListener("pointerdown", (event) => {
    if (event.button || !event.target.closest(".ms-bin")) return;
    stage.setPointerCapture(event.pointerId);
    last = null;
    paint(event);
  });
  stage.addEventListener("pointermove", (event) => stage.hasPointerCapture(event.pointerId) && paint(event));

  function onkeydown(event) {
    const k = +event.currentTarget.dataset.key;
    const [along, up] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
    if (up === undefined) return;
    event.preventDefault();
    chosen = clamp(k + along, 0, counts().length - 1);
    const [now, next] = [counts()[k], count(height(counts()[k]) + up / 20)];
    if (up) reshape({ [k]: Math.max(0, next === now ? now + up : next) });
    draw();
    stage.querySelector(`[data-key="${chosen}"]`).focus();
  }

  function draw() {
    const { bins, scores, axis, score, role, most } = model.get("data");
    const y = (count) => BASE - height(count) * (BASE - TOP);
    const text = (x, y, words, more) => svg("text", { x, y, "text-anchor": "middle", ...more }, words);
    const side = (y, words) => text(LEFT - 6, y, words, { class: "ms-small", "text-anchor": "end" });
    const entry = chosen !== null && chosen < bins.length ? chosen : bins.indexOf(0);
    const crowded = bins.length > 13; // so every other score goes on a second line
    const bar = (count, k) => {
      const [x, name] = [LEFT + k * slot(), (bins[k] > 0 ? "+" : "") + figure(bins[k])];
      const line = BASE + 35 + (crowded && k % 2 ? 18 : 0);
      const words = `${Math.round(count)} notes, ${figure(scores[k], 1)} bits`;
      const slider = { role: "slider", tabindex: k === entry ? "0" : "-1", "aria-label": `${axis} ${name}`,
        "aria-valuenow": count, "aria-valuemin": 0, "aria-valuemax": Math.max(most, count), "aria-valuetext": words };
      return [
        svg("g", { class: `ms-bin ${role}`, "data-key": k, onkeydown, ...slider },
          svg("title", {}, words),
          svg("rect", { class: "ms-column", x, y: TOP, width: slot(), height: BASE - TOP + 4 }),
          svg("rect", { class: "ms-count", x: x + 2, y: y(count) - 1, width: slot() - 4, height: BASE - y(count) + 1 })),
        !(crowded && k % 2) && text(x + slot() / 2, BASE + 16, name, { class: "ms-small" }),
        svg("rect", { class: `ms-count ${role}`, x: x + slot() / 2 - 18, y: line - 12, width: 36, height: 16, rx: 3, opacity: clamp(0.5 + scores[k] / 24, 0.05, 0.5) }),
        text(x + slot() / 2, line, figure(scores[k], scores[k] < -9.95 ? 0 : 1), { class: "ms-bits" }),
      ];
    };
    refill(stage,
      [0, 0.25, 0.5, 0.75].map((share) => Number(count(share).toPrecision(1))).map((n) => [svg("path", { class: "ms-rule", d: `M${LEFT} ${y(n)}H${RIGHT}` }), side(y(n) + 4, n.toLocaleString("en"))]),
      text(16, BASE + 35, "bits", { class: "ms-small" }),
      counts().map(bar));
    caption.textContent = `Notes counted, by ${axis}. Under each bar: ${score}. Drag the bars.`;
  }

  const redraw = follow(model, ["data"], draw);
  model.on("msg:custom", () => {
    wanted = sent = sent && wanted !== sent ? wanted : null;
    if (sent) tell(model, "reshape", { counts: sent });
    redraw();
  });
}

export default { render };
