// One hum three times over: its waveform, its pitch track, and the notes found in that.

function render({ model, el }) {
  let move = () => {};
  const [hear] = samplePlayer(model, "1 Sound", "Play the sound", (now) => move(now));
  const voice = (name, frames) => () => [{ role: "query", frames, notes: model.get("data")[name] }];
  const title = html("span", { class: "ms-title" });
  const drawing = html("div");
  el.classList.add("ms-stages");
  el.append(html("div", { class: "ms-bar" }, hear,
    playButton("2 Pitch", "Play the pitch track", voice("frames", true), (now) => move(now)),
    playButton("3 Notes", "Play the notes", voice("notes", false), (now) => move(now)), title), drawing);

  follow(model, ["data"], () => {
    const { name, seconds, envelope, frames, notes } = model.get("data");
    const [width, height] = [440, 184];
    const bounds = { ...extent(notes.length ? notes : frames), start: 0, end: seconds || 1 };
    const [pitch, found] = [50, 116].map((top) => rollScale(bounds, top, width, 56));
    const edge = (sign) => envelope.map((peak, k) => `${pitch.x((k / envelope.length) * seconds)},${22 + sign * 21 * peak}`);
    const dots = frames.map(([onset, , value]) => `M${pitch.x(onset)} ${clamp(pitch.y(value), 46, 110)}h0.5`);
    const [line, place] = playhead(rollScale(bounds, 0, width, height - 12));
    const ticks = range(0, Math.ceil(seconds)).filter((second) => second % Math.ceil(seconds / 10) === 0);
    move = place;
    title.textContent = name;
    refill(drawing, svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `The waveform, pitch track and ${notes.length} notes of ${name}` },
      svg("polygon", { class: "ms-note query", points: [...edge(1), ...edge(-1).reverse()].join(" ") }),
      rollFrame(pitch), svg("path", { class: "ms-dots query", d: dots.join("") }),
      rollFrame(found), notes.map((note) => rollNote(found, note, "query")),
      ticks.map((second) => svg("text", { class: "ms-small", x: pitch.x(second), y: height - 1 }, `${second} s`)),
      line,
    ));
  });
  return silence;
}

export default { render };
