// A box with scales. `along` runs from its left to its right, and `down` from its top to its bottom.

function axes([left, top, width, height], along, down) {
  const scale = ([from, to], start, size) => (value) => +(start + ((value - from) / (to - from)) * size).toFixed(1);
  const [x, y] = [scale(along, left, width), scale(down, top, height)];
  const box = { x: left, y: top, width, height };
  const text = (x, y, anchor, words) => svg("text", { class: "ms-small", x, y, "text-anchor": anchor }, words);
  return {
    x, y, box,
    frame: () => svg("rect", { ...box, class: "ms-rule" }),
    image: (href) => svg("image", { ...box, href, preserveAspectRatio: "none" }),
    line: (points) => `M${points.map(([a, b]) => `${x(a)} ${y(b)}`).join("L")}`,
    dots: (points) => points.map(([a, b]) => `M${x(a)} ${y(b)}h0.01`).join(""),
    title: (words) => text(left, top - 5, "start", words),
    bottom: (unit = "") => ticks(along, width / 60).map((value) => text(x(value), top + height + 13, "middle", figure(value) + unit)),
    side: (unit = "") => ticks(down, Math.max(height / 30, 4)).map((value) => text(left - 4, y(value) + 4, "end", figure(value) + unit)),
  };
}

// At most so many round numbers between two ends.
function ticks(ends, most) {
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((times) => (high - low) / (power * times) <= most);
  return range(Math.ceil(low / step), Math.floor(high / step) + 1).map((k) => k * step);
}
