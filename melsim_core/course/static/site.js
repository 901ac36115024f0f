// Brings each still picture to life from the snapshot beside it (see ui/snapshot.py).

const ANY_NUMBER = "987654";

const make = (tag, className, ...children) => {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
};

const read = (script) => JSON.parse(script.textContent, (_, value) =>
  value?.base64 === undefined ? value : new DataView(Uint8Array.from(atob(value.base64), (c) => c.charCodeAt(0)).buffer));

// Python marked every guess beforehand. Look up the one that was made.
function verdict(verdicts, { cell, value, direction }) {
  const marked = verdicts[cell[0]][cell[1]][direction];
  const number = value.trim() ? Number(value.replace("−", "-").replace(",", ".")) : NaN;
  const known = Object.keys(marked).find((guess) => guess && Math.abs(guess - number) < 0.006);
  const [right, reason] = marked[known ?? (Number.isNaN(number) ? "" : ANY_NUMBER)];
  return { cell, right, reason: reason.replace(ANY_NUMBER, number) };
}

// As much of a widget's model as a view uses, with no Python behind it.
function modelOf(state, unanswered) {
  const listeners = {};
  const emit = (name, ...values) => listeners[name]?.forEach((listener) => listener(...values));
  const model = {
    get: (name) => state[name],
    set: (name, value) => ((state[name] = value), emit(`change:${name}`)),
    on: (name, listener) => (listeners[name] ??= new Set()).add(listener),
    off: (name, listener) => listeners[name]?.delete(listener),
    save_changes: () => state.patch && !state.patch.cells[0][state.cell[1] - state.patch.left] && unanswered(),
    send({ event, details }) {
      if (event === "guess" && state.verdicts) model.set("verdict", verdict(state.verdicts, details));
      else if (event === "hear" && state.recording) emit("msg:custom", ...state.recording);
      else unanswered();
    },
  };
  return model;
}

async function draw(node, parent, scripts, unanswered) {
  const el = parent.appendChild(make("div", node.classes.join(" ")));
  if (node.children) for (const child of node.children) await draw(child, el, scripts, unanswered);
  else if (node.markup) el.innerHTML = node.markup;
  else if (node.value) el.append(make("span", "setting", `${node.label} `, make("b", "", node.value)));
  else {
    // A page opened from a disk may import no file, but it may import text.
    const view = await import(`data:text/javascript;charset=utf-8,${encodeURIComponent(scripts[node.script])}`);
    await view.default.render({ model: modelOf(node.state, unanswered), el });
  }
}

const scripts = read(document.getElementById("scripts"));
for (const figure of document.querySelectorAll("figure:has(script)")) {
  const note = make("p", "unanswered");
  note.setAttribute("role", "status");
  const live = figure.appendChild(make("div", "live"));
  for (const name of ["pointerdown", "keydown"]) live.addEventListener(name, () => (note.textContent = ""), true);
  const unanswered = () => (note.textContent = "The answer to that needs Python. Run melsim lab to get it.");
  draw(read(figure.querySelector("script")), live, scripts, unanswered).then(
    () => (figure.querySelector("img").remove(), figure.append(note)),
    (error) => (live.remove(), reportError(error)),
  );
}
