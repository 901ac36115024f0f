// Lines on a scale from 0 to 1, each named at its right end. A missing value leaves a gap.

function render({ model, el }) {
  follow(model, ["data"], () => {
    const { ticks = [], lines = [], now, caption = "" } = model.get("data");
    const [x, y] = [(k) => 34 + (k / (ticks.length - 1)) * 280, (value) => 176 - value * 168];
    const scale = [0, 0.5, 1].map((value) => [
      svg("path", { class: "ms-rule", d: `M30 ${y(value)}H318` }),
      svg("text", { class: "ms-small", x: 24, y: y(value) + 4, "text-anchor": "end" }, String(value)),
    ]);
    const numbers = ticks.map((tick, k) => [
      tick === now && svg("path", { class: "ms-tied", d: `M${x(k)} 4V180` }),
      svg("text", { class: "ms-small", x: x(k), y: 194, "text-anchor": "middle" }, String(tick)),
    ]);
    let below = -Infinity; // the names come highest first, and give way downwards
    const drawn = lines.map(({ label, values, chosen }, place) => {
      const points = values.flatMap((value, k) => (value === null ? [] : [[x(k), y(value)]]));
      if (!points.length) return null;
      below = Math.max(below + 14, Math.min(points.at(-1)[1] + 4, 180 - 14 * (lines.length - 1 - place)));
      return svg("g", { class: `ms-interval ${chosen ? "query" : "tune"}` },
        svg("polyline", { points: points.join(" "), fill: "none", "stroke-width": chosen ? 3 : 1.2 }),
        points.map(([cx, cy]) => svg("circle", { cx, cy, r: chosen ? 2 : 0.5 })),
        svg("text", { class: "ms-small", x: 324, y: below, stroke: "none", "font-weight": chosen && 700 }, label));
    });
    refill(el, html("div", { class: "ms-heading" }, caption),
      svg("svg", { viewBox: "0 0 410 198", width: 410, role: "img", "aria-label": caption }, scale, numbers, drawn));
  });
}

export default { render };
