// Recording, uploading and playing back. Sound travels only in messages, never in widget state,
// so that none of it can be saved with the notebook.

const PIECE = 1 << 20; // bytes to a message; the server drops a connection that sends much more
const TAP = `registerProcessor("tap", class extends AudioWorkletProcessor {
  process([[samples]]) { if (samples) this.port.postMessage(samples); return true; }
});`;
const OTHERWISE = "Or upload a recording, or choose a synthetic hum.";
const REFUSALS = {
  NotAllowedError: "The microphone is blocked. Allow it with the icon beside the page's address, and record again.",
  NotFoundError: "No microphone was found. Plug one in, and record again.",
  TypeError: "Browsers allow a microphone only on localhost or https. Open JupyterLab at such an address.",
};

function deliver(model, name, rate, buffer) {
  for (let start = 0; start === 0 || start < buffer.byteLength; start += PIECE) {
    const details = { name, rate, first: start === 0, last: start + PIECE >= buffer.byteLength };
    model.send({ event: "sound", details }, undefined, [buffer.slice(start, start + PIECE)]);
  }
}

// Record until `seconds` are up or the returned function is called, then call `done`.
async function listen(seconds, heard, done) {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext();
  const samples = new Float32Array(Math.ceil(seconds * context.sampleRate));
  const source = context.createMediaStreamSource(stream); // held by `stop`, or it may be collected
  let [count, open] = [0, true];
  const stop = (keep = true) => {
    if (!open) return;
    open = false;
    for (const track of stream.getTracks()) track.stop();
    source.disconnect();
    context.close();
    if (keep) done(samples.slice(0, count), context.sampleRate);
  };
  try {
    await context.audioWorklet.addModule(URL.createObjectURL(new Blob([TAP], { type: "text/javascript" })));
    const tap = new AudioWorkletNode(context, "tap", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
    tap.port.onmessage = ({ data }) => {
      if (!open) return;
      samples.set(data.subarray(0, samples.length - count), count);
      count = Math.min(samples.length, count + data.length);
      heard(Math.max(...data.map(Math.abs)), count / context.sampleRate);
      if (count === samples.length) stop();
    };
    source.connect(tap);
    context.resume();
    stream.getTracks()[0].onended = () => stop();
  } catch (error) {
    stop(false);
    throw error;
  }
  return stop;
}

function render({ model, el }) {
  const { seconds, mostBytes, suffixes } = model.get("data");
  const complain = (text) => tell(model, "trouble", { text });
  const meter = html("meter", { min: -60, max: 0, low: -45, high: -2, optimum: -15, value: -60, "aria-label": "Microphone level" });
  let [stop, starting, gone] = [null, false, false];
  const record = button("● Record", "Record or stop", async () => {
    if (stop) return stop();
    if (starting) return;
    silence();
    starting = true;
    const heard = (peak, time) => {
      meter.value = Math.max(20 * Math.log10(peak + 1e-6), meter.value - 0.15);
      record.textContent = `■ Stop (${Math.ceil(seconds - time)})`;
    };
    const done = (samples, rate) => {
      [stop, meter.value, record.textContent] = [null, -60, "● Record"];
      deliver(model, "your recording", rate, samples.buffer);
    };
    try {
      stop = await listen(seconds, heard, done);
      if (gone) stop(false);
    } catch (error) {
      complain(`${REFUSALS[error.name] ?? `The microphone did not start (${error.message}). Close other programs that use it.`} ${OTHERWISE}`);
    }
    starting = false;
  });
  record.classList.add("ms-record");
  const picker = html("input", { type: "file", accept: suffixes.join(","), hidden: true, onchange: async () => {
    const [file] = picker.files;
    if (file?.size > mostBytes) complain(`${file.name} is over ${mostBytes / 1e6} MB. Cut out about 8 seconds of the tune.`);
    else if (file) deliver(model, file.name, null, await file.arrayBuffer());
    picker.value = "";
  } });
  const upload = button("Upload…", "Upload a recording", () => picker.click());
  el.append(html("div", { class: "ms-bar" }, record, meter, upload, picker));
  return () => ((gone = true), stop?.(false));
}

export default { render };
