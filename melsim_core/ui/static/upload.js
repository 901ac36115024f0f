// Choosing or dropping files and folders, and sending them to Python in pieces.

const PIECE = 1 << 20; // bytes to a message; the server drops a connection that sends much more

// Each file under a dropped entry, as [path, file].
async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath, await new Promise((...then) => entry.file(...then))]];
  const [reader, found] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const inner of batch) found.push(...(await filesUnder(inner)));
  }
  return found;
}

function render({ model, el }) {
  const { label, many, mostBytes } = model.get("data");
  const idle = many ? "or drop files, folders and zips here" : "or drop it here";
  const status = html("span", { class: "ms-small", role: "status" }, idle);
  let queue = Promise.resolve();

  async function send(files) {
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > mostBytes) {
      return tell(model, "trouble", { text: `That is over ${mostBytes / 1e6} MB, which is the limit for one upload. Send a few files at a time.` });
    }
    const unread = [];
    tell(model, "begin");
    for (const [k, [name, file]] of files.entries()) {
      status.textContent = `Sending ${k + 1} of ${files.length}`;
      const buffer = await file.arrayBuffer().catch(() => void unread.push(name));
      for (let start = 0; buffer && (start === 0 || start < buffer.byteLength); start += PIECE) {
        model.send({ event: "piece", details: { name } }, undefined, [buffer.slice(start, start + PIECE)]);
      }
    }
    tell(model, "end", { unread });
    status.textContent = idle;
  }

  const enqueue = (files) => (queue = queue.then(() => files).then((all) => all.length && send(all))
    .catch((error) => tell(model, "trouble", { text: `The files could not be sent (${error.message}). Try a zip of them.` })));
  const chooser = (text, help, attributes) => {
    const input = html("input", { type: "file", hidden: true, ...attributes, onchange: () => {
      enqueue([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    } });
    return [button(text, help, () => input.click()), input];
  };
  const ondragover = (event) => (event.preventDefault(), event.stopPropagation());
  const ondrop = (event) => {
    ondragover(event);
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesUnder(entry) : [[file.name, file]];
    });
    enqueue(Promise.all(dropped).then((lists) => lists.flat()));
  };
  el.append(html("div", { class: "ms-bar ms-drop", ondragover, ondrop },
    chooser(`${label}…`, label, { multiple: many }),
    many && chooser("A folder…", `${label} from a folder`, { webkitdirectory: true }),
    status));
}

export default { render };
