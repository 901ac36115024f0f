// A list of tunes, each of which can be played or chosen.

function render({ model, el }) {
  el.classList.add("ms-ranking");
  follow(model, ["busy"], () => el.setAttribute("aria-busy", model.get("busy")));
  follow(model, ["data"], () => {
    const { heading, rows, chosen, origins } = model.get("data");
    const lines = rows.map(({ position, rank, title, origin, score, right, notes, frames }) => {
      const name = html("button", {
        class: "ms-name", "data-key": position, title: [title, origin].filter(Boolean).join(" · "),
        "aria-pressed": String(position === chosen), onclick: () => tell(model, "choose", { position }),
      }, right && html("b", { title: "The right answer" }, "✓ "), title);
      return html(
        "li",
        { class: `${right ? "right" : ""} ${position === chosen ? "chosen" : ""}` },
        playButton("", `Play ${title}`, () => [{ role: "tune", notes, frames }]),
        rank && html("span", { class: "ms-rank" }, rank),
        name,
        origins && html("span", { class: "ms-origin" }, origin),
        rank && html("span", { class: "ms-points" }, score === null ? "none" : figure(score, Math.abs(score) < 1 ? 3 : 2)),
      );
    });
    const scored = rows.some((row) => row.rank) && html("span", {}, "score");
    refill(el, html("div", { class: "ms-heading" }, heading, scored), html("ol", {}, lines));
  });
  return silence;
}

export default { render };
