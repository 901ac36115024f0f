// A small synthesiser. A note is [onset, duration, pitch], in seconds and MIDI numbers.

const sound = (globalThis.melsimSound ??= { context: null, playing: null });

const hertz = (pitch) => 440 * 2 ** ((pitch - 69) / 12);

// Frames that touch become one note, which bends from each pitch to the next.
function joined(frames) {
  const notes = [];
  for (const [onset, duration, pitch] of frames) {
    const last = notes.at(-1);
    if (last && onset - last[0] - last[1] < 0.004) {
      last[1] = onset + duration - last[0];
      last[3].push([onset - last[0], pitch]);
    } else notes.push([onset, duration, pitch, []]);
  }
  return notes;
}

function tone(output, when, duration, pitch, bends, role) {
  const wave = new OscillatorNode(sound.context, { frequency: hertz(pitch) });
  for (const [after, to] of bends) wave.frequency.setTargetAtTime(hertz(to), when + after, 0.01);
  // The query hums and the tune is struck, so that they can be told apart together.
  const partials = role === "query" ? [0, 1, 0.12, 0.3, 0.03, 0.08] : [0, 1, 0.45, 0.2, 0.1, 0.04];
  wave.setPeriodicWave(new PeriodicWave(sound.context, { imag: partials }));
  const level = new GainNode(sound.context, { gain: 0 });
  const length = Math.max(0.04, duration - 0.04);
  level.gain.setTargetAtTime(0.22, when, 0.008);
  if (role !== "query") level.gain.setTargetAtTime(0.08, when + 0.03, 0.3);
  level.gain.setTargetAtTime(0, when + length, 0.012);
  wave.connect(level).connect(output);
  wave.start(when);
  wave.stop(when + length + 0.1);
}

function silence() {
  sound.playing?.stop();
}

// Play voices, each {role, notes, frames}, from the first note of any. `moved` follows the time.
function play(voices, moved = () => {}, owner = null) {
  silence();
  const context = (sound.context ??= new AudioContext());
  context.resume();
  const notes = voices.flatMap(({ role, notes, frames }) =>
    (frames ? joined(notes) : notes).map(([onset, duration, pitch, bends = []]) => [onset, duration, pitch, bends, role]));
  notes.sort((a, b) => a[0] - b[0]);
  if (!notes.length) return;
  const zero = context.currentTime + 0.05 - notes[0][0];
  const end = notes.reduce((last, [onset, duration]) => Math.max(last, onset + duration), -Infinity);
  const output = new GainNode(context);
  output.connect(context.destination);
  let next = 0;
  const tick = () => {
    const now = context.currentTime - zero;
    for (; next < notes.length && notes[next][0] < now + 1.5; next++) {
      const [onset, ...rest] = notes[next];
      tone(output, zero + onset, ...rest);
    }
    if (now > end + 0.1) silence();
    else moved(now);
  };
  const timer = setInterval(tick, 40);
  sound.playing = {
    owner,
    stop() {
      clearInterval(timer);
      output.gain.setTargetAtTime(0, context.currentTime, 0.01);
      setTimeout(() => output.disconnect(), 200);
      sound.playing = null;
      moved(null);
    },
  };
  tick();
}

// A button that plays what `voices()` gives, and stops when pressed again.
function playButton(label, help, voices, moved = () => {}) {
  const control = button(label, help, (event) => {
    event.stopPropagation();
    if (sound.playing?.owner === control) return silence();
    play(voices(), (now) => (control.classList.toggle("playing", now !== null), moved(now)), control);
  });
  control.classList.add("ms-play");
  control.dataset.key = `play-${help.replace(/\W/g, "")}`;
  return control;
}
