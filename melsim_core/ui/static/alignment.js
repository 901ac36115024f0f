// A cell's arithmetic, and the two piano rolls joined by the path.

const FROM = { match: "↖", substitution: "↖", insertion: "↑", deletion: "←", start: "•" };
const WARPS = { match: "in tune", substitution: "off pitch", insertion: "query lingers", deletion: "query hurries" };
const stepName = (data, kind) => (data.warps && WARPS[kind]) || kind;

// What a cell compares. A pitch and a rhythm value together go in brackets.
function compared({ query, tune }, [i, j]) {
  const labels = [query.labels[i - 1], tune.labels[j - 1]];
  return i && j ? labels.map((label) => label.replace(/(.+) (.+)/, "($1, $2)")).join(" against ") : "on the border";
}

function drawSums(state) {
  const { data, cell } = state;
  const { ways, value, yours, remark } = cellAt(state, ...cell);
  const winners = ways.filter((way) => way[5]).length;
  const shown = (number) => cellText(data, number, data.frames ? 2 : 3);
  const cards = ways.map(([kind, si, sj, gain, total, best, name]) => {
    const length = Math.max(cell[0] - si, cell[1] - sj);
    const sum = `${shown(total - gain)} ${gain < 0 ? "−" : "+"} ${shown(Math.abs(gain))} = `;
    return html(
      "div",
      { class: `ms-way ${kind} ${best ? "best" : ""}` },
      html("span", {}, name ? `${FROM[kind]} ${name}` : length > 1 ? `${stepName(data, kind)}: [${si},${sj}]` : `${FROM[kind]} ${stepName(data, kind)}`),
      html("span", {}, kind === "start" ? "" : sum, html("b", {}, shown(total)), best && (winners > 1 ? " ✓ tie" : " ✓")),
    );
  });
  const rule = !ways.length ? "no path reaches it" : ways.length < 2 ? "one way in" : data.costs ? "lowest cost wins" : "highest score wins";
  const own = yours !== null && html("b", { class: "ms-wrong" }, `yours is ${figure(yours)} ✗`);
  const about = html(
    "div",
    { class: "ms-about" },
    html("span", {}, html("b", {}, `${data.letter}[${cell}]: `), compared(data, cell)),
    html("span", {}, own || [`${rule}: `, html("b", {}, shown(value))]),
    remark && html("span", { class: "ms-small" }, remark),
  );
  return [about, cards];
}

// The notes of a long melody that are worth drawing: around the path, or else around the cursor.
function worthDrawing(count, most, [first, last], now) {
  if (count <= most) return [0, count];
  const onPath = first <= now + 1 && now <= last && last - first <= 2 * most;
  const [from, to] = onPath ? [first - 3, last + 3] : [now - most / 2, now + most / 2];
  return [Math.max(0, Math.floor(from)), Math.min(count, Math.ceil(to))];
}

function drawRolls(state, width) {
  const { data, cell, path, trail, tracing } = state;
  const [height, gap] = state.compact ? [52, 36] : [54, 34];
  const most = clamp(Math.round(data.query.notes.length * 1.3), 26, 300);
  const [query, tune] = [data.query, data.tune].map(({ notes }, k) => {
    const now = cell[k] - 1 + data.lag;
    const span = tracing && path ? state.spans[k] : [Infinity, 0];
    const [from, to] = worthDrawing(notes.length, most, span, now);
    const scale = rollScale(extent(notes.slice(from, to)), k * (height + gap), width, height);
    const centre = (element) => {
      const note = element - 1 + data.lag;
      return from <= note && note < to ? scale.centre(notes[note]) : null;
    };
    const faint = (note) => tracing && path && (note < span[0] || note >= span[1]);
    const bars = range(from, to).map((note) => rollNote(scale, notes[note],
      `${k ? "tune" : "query"} ${cell[k] && note === now ? "now" : ""} ${faint(note) ? "faint" : ""}`));
    return { centre, head: playhead(scale), parts: [rollFrame(scale), bars] };
  });

  const dense = trail.length > 45 || data.frames;
  const badge = (kind, x) => !dense && svg("g", { class: `ms-badge ${kind}` },
    svg("circle", { cx: x, cy: height + gap / 2, r: 7 }),
    svg("text", { x, y: height + gap / 2 + 4.5 }, SIGNS[kind]));
  const every = data.frames ? Math.ceil((8 * data.query.notes.length) / width) : 1; // or they hide the notes
  const links = trail.filter(([, i]) => i % every === 0).map(([kind, i, j]) => {
    const [a, b] = [query.centre(i), tune.centre(j)];
    const lone = !data.warps && { insertion: a, deletion: b }[kind];
    const link = (d) => svg("path", { class: `ms-link ${kind}`, d });
    if (lone) return [link(`M${lone}V${height + gap / 2}`), badge(kind, lone[0])];
    if (kind === "start" || !a || !b) return null;
    const bend = `M${a}V${height}L${b[0]} ${height + gap}V${b[1]}`;
    return [link(bend), kind !== "match" && badge(kind, (a[0] + b[0]) / 2)];
  });
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${2 * height + gap}`, width, role: "img", "aria-label": "The query above the tune, with aligned notes joined" },
    ["query", "tune"].map((name, k) => svg("text", { class: "ms-small ms-role", x: 0, y: height + (k ? gap - 4 : 13) }, name)),
    links, query.parts, tune.parts, query.head[0], tune.head[0],
  );
  return { drawing, moveQuery: query.head[1], moveTune: tune.head[1] };
}

const legend = (data) =>
  Object.entries(SIGNS).map(([kind, sign]) => html("span", { class: `ms-key ${kind}` }, html("i", {}, sign), stepName(data, kind)));
