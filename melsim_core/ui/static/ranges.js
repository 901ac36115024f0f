// Ranges on a scale from 0 to 1.

function render({ model, el }) {
  follow(model, ["data"], () => {
    const { ranges, line, caption } = model.get("data");
    const step = ranges.length > 8 ? 14 : 26;
    const height = ranges.length * step;
    const x = (value) => 130 + value * 480;
    const rows = ranges.map(({ label, low, high, dot, role, note }, k) => {
      const y = (k + 0.5) * step;
      return [
        svg("text", { x: 120, y: y + 5, "text-anchor": "end" }, label),
        svg("g", { class: `ms-interval ${role}` },
          svg("line", { x1: x(low), x2: x(high), y1: y, y2: y }), svg("circle", { cx: x(dot), cy: y, r: 3.5 })),
        svg("text", { x: x(1) + 14, y: y + 5 }, note),
      ];
    });
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((value) => [
      svg("path", { class: "ms-rule", d: `M${x(value)} 0V${height}` }),
      svg("text", { class: "ms-small", x: x(value), y: height + 14, "text-anchor": "middle" }, String(value)),
    ]);
    const mark = svg("path", { class: "ms-tied", d: `M${x(line)} 0V${height}` });
    const size = { viewBox: `0 0 820 ${height + 18}`, width: 820, role: "img", "aria-label": caption };
    refill(el, html("div", { class: "ms-heading", role: "status" }, caption), svg("svg", size, ticks, rows, mark));
  });
}

export default { render };
