// MRR over a query set: the number, its interval, and a square for each query.

function drawIntervals({ mrr, interval, pinned }) {
  const x = (value) => 8 + value * 204;
  const bar = ({ mrr, interval }, y, name) => svg("g", { class: `ms-interval ${name}` },
    svg("line", { x1: x(interval[0]), x2: x(interval[1]), y1: y, y2: y }),
    svg("circle", { cx: x(mrr), cy: y, r: 4.5 }));
  return svg(
    "svg",
    { viewBox: "0 0 220 36", width: 220, "aria-hidden": true },
    svg("path", { class: "ms-rule", d: `M${x(0)} 21H${x(1)}` + [0, 0.5, 1].map((v) => `M${x(v)} 2V24`).join("") }),
    [0, 0.5, 1].map((v) => svg("text", { class: "ms-small", x: x(v), y: 35, "text-anchor": "middle" }, String(v))),
    pinned && bar(pinned, 16, "pinned tune"),
    bar({ mrr, interval }, pinned ? 6 : 11, "query"),
  );
}

function render({ model, el }) {
  el.classList.add("ms-score");
  let current = null;
  const pick = (number) => {
    current = clamp(number, 0, model.get("data").ranks.length - 1);
    tell(model, "query", { number: current });
    redraw();
  };
  const onkeydown = (event) => {
    const by = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 20, ArrowUp: -20 }[event.key];
    if (by) (event.preventDefault(), pick(current === null ? 0 : current + by));
  };
  const onclick = ({ target }) => target.dataset.number && pick(+target.dataset.number);
  const label = "A square for each query. Click one, or use the arrow keys, to look into it.";
  const squares = html("div", { class: "ms-squares", tabindex: 0, role: "application", "aria-label": label, onclick, onkeydown });
  const [above, below] = [html("div", { "aria-live": "polite" }), html("div")];
  el.append(above, squares, below);

  const redraw = follow(model, ["data", "busy"], () => {
    const data = model.get("data");
    el.setAttribute("aria-busy", model.get("busy"));
    if (!data.ranks) return;
    const { mrr, interval, change, pinned } = data;
    refill(
      above,
      html("div", { class: "ms-heading" }, data.extent),
      html("div", {}, "MRR ", html("b", { class: "ms-mrr" }, mrr.toFixed(3)), ` top-10 ${data.top}`),
      html("div", { class: "ms-small" }, `95% interval ${interval[0].toFixed(3)} to ${interval[1].toFixed(3)}`),
      drawIntervals(data),
    );
    refill(squares, range(0, data.planned).map((k) => {
      const sign = change?.signs[k];
      const title = k < data.ranks.length && `${data.titles[k]}: rank ${data.ranks[k]}${sign ? `, was ${change.ranks[k]}` : ""}`;
      const classes = `${sign > 0 ? "rose" : sign < 0 ? "fell" : ""} ${k === current ? "chosen" : ""}`;
      const style = `--shade: ${Math.round(100 * Math.sqrt(data.shades[k] ?? 0))}%`;
      return html("span", { class: classes, style, title, "data-number": title && String(k) });
    }));
    refill(below, change ? [
      html("div", { title: data.pinnedSetting }, `○ pin ${pinned.mrr.toFixed(3)}, change `, html("b", { class: "ms-change" }, signed(change.difference))),
      html("div", { class: "ms-small" }, `95% interval ${change.interval.map(signed).join(" to ")}`),
      html("div", {}, html("i", { class: "rose" }), ` ${change.rose} rose `, html("i", { class: "fell" }), ` ${change.fell} fell`),
    ] : html("div", { class: "ms-small" }, "A square for each query, full when its tune came first. Click one to look into it."));
  });
}

export default { render };
