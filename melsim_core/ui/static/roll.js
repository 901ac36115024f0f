// Piano rolls: time runs to the right and pitch upwards.

const NAMES = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];
const noteName = (pitch) => NAMES[Math.round(pitch) % 12] + (Math.floor(Math.round(pitch) / 12) - 1);

function extent(notes) {
  let [start, end, low, high] = [Infinity, -Infinity, 127, 0];
  for (const [onset, duration, pitch] of notes) {
    [start, end] = [Math.min(start, onset), Math.max(end, onset + duration)];
    [low, high] = [Math.min(low, pitch), Math.max(high, pitch)];
  }
  return notes.length ? { start, end, low, high } : { start: 0, end: 1, low: 60, high: 60 };
}

// Where notes go in a box, given the times and pitches that it must hold.
function rollScale({ start, end, low, high }, top, width, height) {
  const margin = 30;
  const spare = Math.max(0, 7 - (high - low)) / 2;
  const semitone = (height - 10) / (high - low + 2 * spare);
  const x = (time) => margin + ((time - start) / (end - start)) * (width - margin - 4);
  const y = (pitch) => top + 5 + (high + spare - pitch) * semitone;
  const centre = ([onset, duration, pitch]) => [x(onset + duration / 2), y(pitch)];
  const lines = high - low > 2 ? [low, high] : [low];
  return { x, y, centre, top, height, thickness: clamp(semitone * 1.3, 5, 10), lines, width };
}

function rollFrame(scale) {
  return scale.lines.map((pitch) => [
    svg("line", { class: "ms-rule", x1: 28, x2: scale.width, y1: scale.y(pitch), y2: scale.y(pitch) }),
    svg("text", { class: "ms-small", x: 0, y: scale.y(pitch) + 4 }, noteName(pitch)),
  ]);
}

function rollNote(scale, [onset, duration, pitch], classes) {
  const x = scale.x(onset);
  const width = Math.max(2, scale.x(onset + duration) - x - 1.5);
  const y = scale.y(pitch) - scale.thickness / 2;
  return svg("rect", { class: `ms-note ${classes}`, x, y, width, height: scale.thickness, rx: 2 });
}

// Returns a line, and a function that moves it to a time or, given null, hides it.
function playhead(scale) {
  const line = svg("line", { class: "ms-playhead", y1: scale.top, y2: scale.top + scale.height });
  const move = (now) => {
    line.style.visibility = now === null ? "hidden" : "visible";
    if (now !== null) line.setAttribute("transform", `translate(${scale.x(now)})`);
  };
  move(null);
  return [line, move];
}
