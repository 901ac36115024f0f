// A round tree of tunes. A click on a leaf plays it, as does Enter; the arrow keys move round.

function render({ model, el }) {
  el.classList.add("ms-tree");
  const RIM = 205;
  const tunes = model.get("tunes");
  const [status, below] = [html("div", { class: "ms-heading", role: "status" }), html("div")];
  const [branches, leaves] = [svg("g", { "aria-hidden": "true" }), svg("g")];
  const size = clamp((Math.PI * RIM) / tunes.length - 0.5, 2, 9);
  let chosen, control;
  leaves.style.setProperty("--size", `${size}px`);

  const angle = (place) => (2 * Math.PI * place) / tunes.length;
  const at = (place, radius) => [radius * RIM * Math.sin(angle(place)), -radius * RIM * Math.cos(angle(place))];
  const choose = (position) => {
    if (position === chosen) return;
    silence();
    mark(position);
    tell(model, "choose", { position });
  };
  const onkeydown = (event) => {
    const { order } = model.get("data");
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (step) {
      choose(order.at((order.indexOf(chosen) + step) % order.length));
      nodes[chosen].focus();
    } else if (event.key === "Enter" || event.key === " ") control.click();
    else return;
    event.preventDefault();
  };
  const nodes = tunes.map(({ name, id, colour }, position) => svg("g",
    { class: "ms-leaf", role: "button", "aria-label": `${name} (${id})`, onkeydown, onclick: () => (choose(position), control.click()) },
    svg("title", {}, `${name} (${id})`),
    svg("rect", { x: -size - 0.5, y: -RIM - 26, width: 2 * size + 1, height: 40, fill: "transparent" }),
    svg("circle", { cy: -RIM, r: size, fill: colour })));
  leaves.append(...nodes);
  const label = "Tree of tunes. Arrow keys move round it, and Enter plays.";
  el.append(html("div", {}, status, svg("svg", { viewBox: "-236 -236 472 472", width: 450, role: "group", "aria-label": label }, branches, leaves)), below);

  function mark(position) {
    if (position === chosen) return;
    chosen = position;
    const { name, id, notes, letter } = tunes[chosen];
    nodes.forEach((node, k) => {
      node.setAttribute("tabindex", k === chosen ? "0" : "-1");
      node.setAttribute("aria-pressed", String(k === chosen));
      node.classList.toggle("kin", Boolean(letter) && tunes[k].letter === letter);
    });
    const scale = rollScale(extent(notes), 6, 420, 92);
    const [line, move] = playhead(scale);
    control = playButton("Play", "Play the chosen tune", () => [{ role: "tune", notes }], move);
    refill(below,
      html("div", { class: "ms-bar" }, control, html("b", { class: "ms-title" }, name), html("span", { class: "ms-small ms-title" }, id)),
      svg("svg", { viewBox: "0 0 420 104", width: 420, role: "img", "aria-label": `Piano roll: ${name}` },
        rollFrame(scale), notes.map((note) => rollNote(scale, note, "query")), line));
  }

  follow(model, ["data"], () => {
    const data = model.get("data");
    status.textContent = data.caption;
    const d = data.branches.map(([a, r, b, s]) => `M${at(a, r)}L${at(a, s)}A${s * RIM} ${s * RIM} 0 0 ${Number(b > a)} ${at(b, s)}`).join("");
    refill(branches, svg("path", { class: "ms-branch", d }), data.letters.map(([place, letter]) => {
      const [x, y] = at(place, 1.095);
      return svg("text", { x, y: y + 4 }, letter);
    }));
    data.order.forEach((k, place) => nodes[k].setAttribute("transform", `rotate(${(360 * place) / tunes.length})`));
  });
  follow(model, ["chosen"], () => mark(model.get("chosen")));
  follow(model, ["busy"], () => el.setAttribute("aria-busy", String(model.get("busy"))));
  return silence;
}

export default { render };
