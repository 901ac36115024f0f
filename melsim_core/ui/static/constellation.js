// A clip's peaks over its spectrogram, where its pairs occur in one recording, and their votes.

function render({ model, el }) {
  let sky = null;
  const cursor = svg("path", { class: "ms-crosshair" });
  const moved = (now) => cursor.setAttribute("d", now === null ? "" : `M${sky.x(now)} ${sky.box.y}v${sky.box.height}`);
  const [control] = samplePlayer(model, "Clip", "Play the clip", moved);
  const verdict = html("div", { role: "status" });
  const chart = svg("svg", { viewBox: "0 0 900 340", role: "img" });
  const legend = html("div", { class: "ms-small" });
  el.append(html("div", { class: "ms-recording" }, html("div", { class: "ms-bar" }, control, verdict), chart, legend));

  follow(model, ["busy"], () => el.setAttribute("aria-busy", model.get("busy")));
  follow(model, ["data"], () => {
    const { named, name, seconds, length, highest, image, peaks, theirs, pairs, matches, votes, ...data } = model.get("data");
    const most = votes.reduce((most, [, count]) => Math.max(most, count), 0);
    sky = axes([54, 18, 420, 304], [0, seconds], [highest, 0]);
    const times = axes([520, 18, 368, 140], [-seconds, length], [seconds, 0]);
    const tally = axes([520, 196, 368, 126], [-seconds, length], [Math.max(200, most * 1.05), 0]);
    const dots = (agree) => times.dots(matches.filter((match) => match[2] === agree));
    refill(chart,
      sky.title("1 The clip's constellation"), sky.image(image), sky.side(" Hz"), sky.bottom(" s"),
      svg("path", { class: "ms-pairs match", d: pairs.map((pair) => sky.line(pair.map((k) => peaks[k]))).join("") }),
      theirs.map(([time, hertz]) => svg("circle", { class: "ms-ring substitution", cx: sky.x(time), cy: sky.y(hertz), r: 4 })),
      svg("path", { class: "ms-stars", d: sky.dots(peaks) }),
      times.title("2 Matching pairs: the clip's time against the recording's"), times.frame(), times.side(" s"), times.bottom(" s"),
      svg("path", { class: "ms-dots tune", d: dots(0) }), svg("path", { class: "ms-dots agreed match", d: dots(1) }),
      tally.title(`3 Votes for each offset: at most ${most}`), tally.frame(), tally.side(), tally.bottom(" s"),
      svg("path", { class: "ms-curve query", d: votes.map(([offset, count]) => tally.line([[offset, 0], [offset, count]])).join("") }),
      cursor);
    chart.setAttribute("aria-label", `${peaks.length} peaks and ${matches.length} matching pairs, of which ${pairs.length} agree on one offset`);
    verdict.className = `ms-verdict ${named ? "match" : "deletion"}`;
    verdict.textContent = `${named ? "✓" : "✗"} ${data.verdict}`;
    legend.textContent = `Dots are the clip's peaks, and rings those of ${name}. Lines join the pairs that agree on one offset.`;
  });
  return silence;
}

export default { render };
