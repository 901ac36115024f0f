// Two n-grams whose notes can be dragged, beside the slopes of their curves.

const ROLES = ["tune", "query"];
const [LEFT, HEIGHT] = [44, 270];

function slopeChart({ title, area, ...lines }, height) {
  const most = Math.max(1, Math.ceil(Math.max(...ROLES.flatMap((role) => lines[role]).map(Math.abs)) - 1e-9));
  const y = (value) => height / 2 - (value / most) * (height / 2 - 8);
  const points = (role) => lines[role].map((value, k, all) => `${30 + (k / (all.length - 1)) * 280},${y(value)}`);
  const caption = `${title}: area ${area.toFixed(2)}`;
  return [
    html("div", { class: "ms-heading" }, caption),
    svg("svg", { viewBox: `0 0 316 ${height}`, width: 316, role: "img", "aria-label": caption },
      [-most, 0, most].map((value) => [
        svg("path", { class: "ms-rule", d: `M30 ${y(value)}H310` }),
        svg("text", { class: "ms-small", x: 24, y: y(value) + 4, "text-anchor": "end" }, figure(value)),
      ]),
      svg("polygon", { class: "ms-area substitution", points: [...points("query"), ...points("tune").reverse()].join(" ") }),
      ROLES.map((role) => svg("polyline", { class: `ms-curve ${role}`, points: points(role).join(" ") }))),
  ];
}

function render({ model, el }) {
  el.classList.add("ms-curves");
  const help = "Drag a note up or down for its pitch, and sideways for its length. Or use the arrow keys.";
  const stage = svg("svg", { viewBox: `0 0 440 ${HEIGHT}`, width: 440, role: "group", "aria-label": help });
  const charts = html("div");
  const listen = ROLES.toReversed().map((role) => {
    const notes = () => model.get("data").notes[role].map(([onset, beats, pitch]) => [onset / 2, beats / 2, pitch]);
    const control = playButton(role === "query" ? "Query ●" : "Tune ■", `Play the ${role}`, () => [{ role, notes: notes() }]);
    control.classList.add(role);
    return control;
  });
  const readout = html("div");
  el.append(html("div", {}, stage, readout, html("div", { class: "ms-bar" }, listen, html("span", { class: "ms-small" }, "Drag: ↕ pitch, ↔ length"))), charts);

  const semitone = () => (HEIGHT - 24) / (model.get("data").range[1] - model.get("data").range[0]);
  let [dragged, wanted, sent] = [null, null, null];
  // Only the latest move is sent, and only once the one before has been drawn.
  function move(role, note, pitch, beats) {
    const { range, lengths, notes } = model.get("data");
    wanted = { role, note, pitch: clamp(Math.round(pitch), ...range), beats: clamp(beats, ...lengths) };
    const [, nowBeats, nowPitch] = notes[role][note];
    if (sent || (wanted.pitch === nowPitch && wanted.beats === nowBeats)) return;
    if (wanted.pitch !== nowPitch) play([{ role, notes: [[0, 0.25, wanted.pitch]] }]);
    tell(model, "move", (sent = wanted));
  }
  stage.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!dragged) return;
    const { role, note, pitch, beats, x, y } = dragged;
    const zoom = stage.getBoundingClientRect().height / HEIGHT;
    move(role, note, pitch - (clientY - y) / zoom / semitone(), beats + Math.trunc((clientX - x) / 40) / 2);
  });
  stage.addEventListener("lostpointercapture", () => (dragged = null));

  follow(model, ["data"], () => {
    const { notes, curves, range: [low, high], charts: slopes } = model.get("data");
    const beat = 390 / Math.max(...ROLES.map((role) => extent(notes[role]).end));
    const [x, y] = [(beats) => LEFT + beats * beat, (pitch) => 12 + (high - pitch) * semitone()];
    const line = (classes, points) => svg("polyline", { class: classes, points: points.map(([b, p]) => `${x(b)},${y(p)}`).join(" ") });
    const handle = (role) => ([onset, beats, pitch], note) => {
      const onkeydown = (event) => {
        const [up, longer] = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowRight: [0, 0.5], ArrowLeft: [0, -0.5] }[event.key] ?? [];
        const from = sent && wanted.role === role && wanted.note === note ? wanted : { pitch, beats };
        if (up !== undefined) (event.preventDefault(), move(role, note, from.pitch + up, from.beats + longer));
      };
      const onpointerdown = (event) => {
        dragged = { role, note, pitch, beats, x: event.clientX, y: event.clientY };
        stage.setPointerCapture(event.pointerId);
      };
      const slider = { role: "slider", tabindex: "0", "aria-label": `${role} note ${note + 1}`, "aria-valuenow": pitch,
        "aria-valuemin": String(low), "aria-valuemax": high, "aria-valuetext": `${noteName(pitch)} for ${beats} beats` };
      const size = role === "query" ? 7 : 10; // so that each can be seen and caught when they coincide
      return svg("g", { class: `ms-handle ${role}`, "data-key": role + note, onkeydown, onpointerdown, ...slider },
        svg("rect", { class: "ms-note faint", x: x(onset), y: y(pitch) - size / 2, width: beats * beat - 3, height: size }),
        svg("rect", { class: "ms-note", x: x(onset) - size, y: y(pitch) - size, width: 2 * size, height: 2 * size, rx: role === "query" ? size : 2 }));
    };
    const keys = range(low, high + 1).filter((pitch) => NAMES[pitch % 12].length === 1 && (high - low < 30 || pitch % 12 === 0));
    refill(stage,
      keys.map((pitch) => [
        svg("path", { class: "ms-rule", d: `M30 ${y(pitch)}H440`, opacity: 0.5 }),
        svg("text", { class: "ms-small", x: 0, y: y(pitch) + 4 }, noteName(pitch)),
      ]),
      ROLES.map((role) => [line(`ms-link ${role}`, notes[role].map(([b, , p]) => [b, p])), line(`ms-curve ${role}`, curves[role])]),
      ROLES.map((role) => notes[role].map(handle(role))));
    refill(readout, ROLES.toReversed().map((role) => {
      const pitches = notes[role].map(([, , pitch]) => pitch);
      const steps = pitches.slice(1).map((pitch, k) => (pitch > pitches[k] ? "+" : "") + figure(pitch - pitches[k]));
      return html("div", {}, `The ${role} is ${pitches.map((pitch) => noteName(pitch)).join(" ")}, with intervals `, html("b", {}, steps.join(", ")));
    }));
    refill(charts, slopes.map((chart, k) => slopeChart(chart, k ? 90 : 160)));
    const next = sent && wanted !== sent && wanted;
    sent = null;
    if (next && notes[next.role][next.note]) move(next.role, next.note, next.pitch, next.beats);
  });
  return silence;
}

export default { render };
