// Helpers that every view uses. Text always goes in as text, never as markup.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(3).filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const button = (label, help, onclick) =>
  html("button", { type: "button", title: help, "aria-label": help, onclick }, label);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const range = (start, stop) => Array.from({ length: Math.max(0, stop - start) }, (_, k) => start + k);
const figure = (value, digits = 3) =>
  value === null ? "∞" : String(Number(value.toFixed(digits))).replace("-", "−");
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(3);
const tell = (model, event, details = {}) => model.send({ event, details });

// Replace a node's children. If one had the keyboard, the new one with the same data-key gets it.
function refill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...children.flat(3).filter(Boolean));
  if (key) node.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

// Draw now, and again once after any of these traits change.
function follow(model, traits, draw) {
  let due = false;
  const soon = () => {
    if (!due) queueMicrotask(() => ((due = false), draw()));
    due = true;
  };
  for (const trait of traits) model.on(`change:${trait}`, soon);
  draw();
  return soon;
}

// JupyterLab takes the arrow keys and letters for itself unless a control asks for them.
document.melsimKeys ??= (document.addEventListener("focusin", ({ target }) => {
  if (target.closest(".melsim")) target.dataset.lmSuppressShortcuts = "true";
}), true);

// ipywidgets gives a slider's handle no name for a screen reader, so point it to its label.
function nameSliders() {
  for (const handle of document.querySelectorAll(".melsim .widget-slider .noUi-handle:not([aria-labelledby])")) {
    const label = handle.closest(".widget-slider").querySelector(".widget-label");
    handle.setAttribute("aria-labelledby", (label.id ||= `ms-label-${Math.random()}`));
  }
}
document.melsimNames ??= (new MutationObserver(nameSliders).observe(document.body, { childList: true, subtree: true }), true);
nameSliders();
