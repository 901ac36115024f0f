// The matrix itself: a grid of numbers, and for a large one a heat map beside it.

const HEADER = 24;

// The top left cell of the close-up, or null while the patch for it is on its way.
function closeUp({ data, patch, cell }) {
  const corner = [0, 1].map((k) =>
    Math.max(0, Math.min(cell[k] - Math.floor(data.window[k] / 2), data.shape[k] - data.window[k])));
  const size = [0, 1].map((k) => Math.min(data.window[k], data.shape[k]));
  const [i, j] = [corner[0] - patch.top, corner[1] - patch.left];
  const covered = patch.cells[i]?.[j] && patch.cells[i + size[0] - 1]?.[j + size[1] - 1];
  return covered ? { corner, size } : null;
}

// A cell that no path reaches is null: an endless cost, or the lowest of scores.
const cellText = ({ costs }, value, digits) => (value === null && !costs ? "−" : "") + figure(value, digits);

const cellAt = ({ patch }, i, j) => patch.cells[i - patch.top]?.[j - patch.left];

function drawGrid(state, { corner, size }) {
  const { data, cell, filled, trail, compact } = state;
  const [rows, columns] = [0, 1].map((k) => range(corner[k], corner[k] + size[k]));
  const longest = (labels, ks) => Math.max(2, ...ks.map((k) => labels[k - 1]?.length ?? 0));
  const values = rows.flatMap((i) => columns.map((j) => cellAt(state, i, j).value));
  const digits = Math.max(...values.map((value) => figure(value, 2).length));
  const roomy = !data.heat && size[0] <= 7 && size[1] <= 12;
  const letter = roomy ? 9.5 : 8;
  const stacked = columns.some((j) => data.tune.labels[j - 1]?.includes(" "));
  const heads = columns.flatMap((j) => data.tune.labels[j - 1]?.split(" ") ?? []);
  const widest = Math.max(digits, ...heads.map((head) => head.length));
  const w = Math.max(roomy ? 46 : 30, widest * letter + 12);
  const h = roomy ? 34 : compact || size[0] > 9 ? 23 : 27;
  const [left, top] = [longest(data.query.labels, rows) * letter + 14, HEADER + 13 * stacked];
  const x = (j) => left + (j - corner[1] + 0.5) * w;
  const y = (i) => top + (i - corner[0] + 0.5) * h;
  const inside = (i, j) => rows.includes(i) && columns.includes(j);
  const box = (i, j, classes, more) =>
    svg("rect", { class: classes, x: x(j) - w / 2, y: y(i) - h / 2, width: w, height: h, ...more });

  // An arrow from a cell back to its source, kept clear of the numbers in both.
  const arrow = (i, j, si, sj) => {
    [si, sj] = [Math.max(si, corner[0] - 1), Math.max(sj, corner[1] - 1)];
    const [dx, dy] = [Math.sign(sj - j), Math.sign(si - i)];
    const [x1, y1] = [x(j) + dx * (w / 2 - 5), y(i) + dy * (h / 2 - 4)];
    const [x2, y2] = [x(sj) - dx * (w / 2 - 5), y(si) - dy * (h / 2 - 4)];
    const angle = Math.atan2(y2 - y1, x2 - x1);
    const barb = (turn) => `M${x2} ${y2}l${-5 * Math.cos(angle + turn)} ${-5 * Math.sin(angle + turn)}`;
    return `M${x1} ${y1}L${x2} ${y2}${barb(0.5)}${barb(-0.5)}`;
  };

  const known = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const [cells, numbers, pointers] = [[], [], []];
  for (const i of rows) {
    for (const j of columns) {
      const { value, ways, yours } = cellAt(state, i, j);
      const shown = i * data.shape[1] + j < filled;
      const share = value === null ? 0 : (data.costs ? high - value : value - low) / (high - low || 1);
      const shade = shown ? 0.03 + 0.17 * share : 0;
      cells.push(box(i, j, "ms-cell", { "data-cell": `${i},${j}`, "fill-opacity": shade }));
      const asked = state.asking && i * data.shape[1] + j === filled;
      const wrong = shown && yours !== null;
      const text = asked ? "?" : !shown ? null : wrong ? `${figure(yours, 2)}✗` : cellText(data, value, 2);
      const place = { x: x(j), y: y(i) + 5, "data-value": `${i},${j}` };
      if (text) numbers.push(svg("text", { class: wrong ? "ms-value ms-wrong" : "ms-value", ...place }, text));
      // In a tight grid, a faint arrow to the left would read as a minus sign.
      for (const [kind, si, sj, , , best] of shown && roomy ? ways : []) {
        if (best && kind !== "start") pointers.push(arrow(i, j, si, sj));
      }
    }
  }

  const onTrail = trail.filter(([, i, j]) => inside(i, j));
  const others = state.tied.filter(([i, j]) => inside(i, j));
  const hidden = state.asking && cell[0] * data.shape[1] + cell[1] === filled;
  const ways = hidden ? [] : cellAt(state, ...cell).ways.filter(([kind]) => kind !== "start");
  const [width, height] = [left + size[1] * w + 2, top + size[0] * h + 2];
  const heading = (role, k, now, attributes, text) =>
    svg("text", { class: `ms-head ${role} ${k === now ? "now" : ""}`, ...attributes }, text);
  return svg(
    "svg",
    { class: roomy ? "ms-grid roomy" : "ms-grid", viewBox: `0 0 ${width} ${height}`, width, "aria-hidden": true },
    svg("rect", { class: "ms-band query", x: 0, y: top, width: left - 2, height: size[0] * h }),
    svg("rect", { class: "ms-band tune", x: left, y: 0, width: size[1] * w, height: top - 2 }),
    rows.map((i) => heading("query", i, cell[0], { x: left / 2, y: y(i) + 5 }, data.query.labels[i - 1]?.replace(" ", ", ") ?? "·")),
    columns.map((j) => (data.tune.labels[j - 1] ?? "·").split(" ").map((part, line) =>
      heading("tune", j, cell[1], { x: x(j), y: 16 + 14 * line }, part))),
    cells,
    onTrail.map(([kind, i, j]) => box(i, j, `ms-trail ${kind}`)),
    others.map(([i, j]) => box(i, j, "ms-tied")),
    svg("path", { class: "ms-pointer", d: pointers.join("") }),
    onTrail.map(([kind, i, j, si, sj]) =>
      kind !== "start" && svg("path", { class: "ms-back", d: arrow(i, j, si, sj) })),
    !state.tracing && ways.map(([kind, si, sj, , , best]) => [
      inside(si, sj) && box(si, sj, `ms-source ${kind} ${best ? "best" : ""}`),
      best && svg("path", { class: "ms-back", d: arrow(...cell, si, sj) }),
    ]),
    box(...cell, "ms-cursor"),
    numbers,
  );
}

// The whole matrix, bright where it is good. Returns its node and a function that updates it.
function heatMap(choose) {
  const canvas = html("canvas");
  const overlay = svg("svg", { preserveAspectRatio: "none" });
  let shape, painted;
  const onclick = ({ clientX, clientY }) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const cell = [(clientY - top) / height, (clientX - left) / width];
    choose(...cell.map((share, k) => clamp(Math.floor(share * shape[k]), 0, shape[k] - 1)));
  };
  const caption = html("div", { class: "ms-small ms-title" });
  const node = html("div", { class: "ms-heat" }, html("div", { onclick }, canvas, overlay), caption);
  const update = ({ data, filled, trail }, view) => {
    node.hidden = !data.heat;
    if (!data.heat) return;
    shape = data.shape;
    if (painted !== data.heat) {
      const { width, height, pixels } = (painted = data.heat);
      Object.assign(canvas, { width, height });
      const bytes = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.byteLength);
      canvas.getContext("2d").putImageData(new ImageData(bytes, width, height), 0, 0);
      caption.textContent = "query ↓ tune → bright: good";
    }
    const [i, j] = [Math.floor(filled / shape[1]), filled % shape[1]];
    const points = trail.map(([, i, j]) => `${j + 0.5},${i + 0.5}`).join(" ");
    const frame = view && { x: view.corner[1], y: view.corner[0], width: view.size[1], height: view.size[0] };
    overlay.setAttribute("viewBox", `0 0 ${shape[1]} ${shape[0]}`);
    refill(
      overlay,
      svg("path", { class: "ms-empty", d: `M${j} ${i}H${shape[1]}V${shape[0]}H0V${i + 1}H${j}Z` }),
      svg("polyline", { class: "ms-route edge", points }),
      svg("polyline", { class: "ms-route", points }),
      frame && svg("rect", { class: "ms-frame", ...frame }),
    );
  };
  return [node, update];
}
