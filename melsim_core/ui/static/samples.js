// Playing a recording. Python sends it as a WAV file when asked; `take` in the data numbers it.

// Returns a button, and a function that plays from a second. `moved` follows the time.
function samplePlayer(model, label, help, moved, from = () => 0) {
  let [take, buffer, wanted] = [null, null, null];
  const mine = () => sound.playing?.owner === control;
  const control = button(label, help, () => (mine() ? silence() : start(from())));
  control.classList.add("ms-play");

  function start(second) {
    const context = (sound.context ??= new AudioContext());
    context.resume();
    if (take !== model.get("data").take) return (wanted = second), tell(model, "hear");
    silence();
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    const zero = context.currentTime - second;
    const timer = setInterval(() => moved(context.currentTime - zero), 30);
    const stop = () => {
      clearInterval(timer);
      source.onended = sound.playing = null;
      source.stop();
      control.classList.remove("playing");
      moved(null);
    };
    sound.playing = { owner: control, stop };
    source.onended = stop;
    source.start(0, second);
    control.classList.add("playing");
    moved(second);
  }

  model.on("msg:custom", async (sent, [bytes]) => {
    if (wanted === null) return; // another view of the same widget asked
    const file = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.byteLength);
    [buffer, take] = [await new OfflineAudioContext(1, 1, sent.rate).decodeAudioData(file), sent.take];
    const second = wanted;
    wanted = null;
    if (second !== null) start(second);
  });
  model.on("change:data", () => mine() && silence());
  return [control, start];
}
