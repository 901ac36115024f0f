// jupyterlab-deck's keys listen to the notebook, but JupyterLab 4.1 and later focus its cells.
// So these keys press the deck's own buttons. A widget keeps the arrows; a clicker always works.

const CLICKER = { PageDown: "forward", PageUp: "back" };
const ARROWS = { ArrowRight: "forward", ArrowDown: "forward", " ": "forward", ArrowLeft: "back", ArrowUp: "back" };

function render({ el }) {
  el.classList.add("melsim", "ms-slides");
  // The deck opens at the active cell, and is blank if that is no slide. The next one is the title.
  const toTitle = () => el.closest(".jp-Cell").nextElementSibling?.focus();
  const start = build(button("Start the slides", "Start the slides", toTitle), { "data-commandlinker-command": "deck:start" }, []);
  el.append(start, " If nothing happens, install the kit with its slides extra, and start JupyterLab again.");
  const onkeydown = (event) => {
    const deck = el.closest(".jp-Deck");
    if (!deck?.checkVisibility() || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const busy = event.target.closest(".jp-deck-mod-onscreen .melsim, .cm-editor, .jp-Dialog, .lm-CommandPalette");
    const direction = CLICKER[event.key] ?? (!busy && ARROWS[event.key]);
    if (!direction) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    document.querySelector(`.jp-Deck-Remote [class*="direction-${direction}"]`)?.click();
  };
  window.addEventListener("keydown", onkeydown, true);
  return () => window.removeEventListener("keydown", onkeydown, true);
}

export default { render };
