// Questions one at a time. A choice shows its reason at once, and only the first try counts.

function render({ model, el }) {
  el.classList.add("ms-quiz");
  const { questions, mixed } = model.get("data");
  const [asking, reply, bar] = [html("div"), html("div", { role: "status" }), html("div", { class: "ms-bar" })];
  el.append(asking, reply, bar);
  let place, tries; // for each question, the choices made so far

  const firstRight = (k) => questions[k].choices[tries[k][0]]?.right;
  const keyed = (label, help, action) =>
    build(button(label, help, () => (action(), draw())), { "data-key": help.replace(/\W/g, "") }, []);
  const restart = () => ([place, tries] = [0, questions.map(() => [])]);
  const turn = (by) => () => (silence(), (place = (place + by + questions.length) % questions.length));

  function result() {
    if (!tries.every((made) => made.length)) return null;
    const missed = questions.filter((_, k) => !firstRight(k));
    const advice = mixed && missed.length ? ` Lessons to read: ${missed.map(({ lesson }) => lesson).join(", ")}.` : "";
    return html("p", {}, html("b", {}, `${questions.length - missed.length} of ${questions.length} at the first try.`), advice);
  }

  function progress() {
    const label = `${tries.filter((made) => made.length).length} of ${questions.length} answered`;
    const width = 22 * questions.length;
    return svg("svg", { viewBox: `0 0 ${width} 22`, width, role: "img", "aria-label": label }, questions.map((_, k) => {
      const [role, sign] = !tries[k].length ? ["open", ""] : firstRight(k) ? ["match", "✓"] : ["substitution", "✗"];
      return svg("g", { class: `ms-badge ${role} ${k === place ? "now" : ""}` },
        svg("circle", { cx: 22 * k + 11, cy: 11, r: 9 }), svg("text", { x: 22 * k + 11, y: 16 }, sign));
    }));
  }

  function draw() {
    const { ask, choices, sounds } = questions[place];
    const title = `Question ${place + 1} of ${questions.length}.`;
    const options = choices.map(({ text, right }, k) => {
      const tried = tries[place].includes(k);
      return html("button", {
        class: `ms-name ms-choice ${!tried ? "" : right ? "match" : "substitution"}`, "data-key": String(k),
        "aria-pressed": String(k === tries[place].at(-1)), onclick: () => (tries[place].push(k), draw()),
      }, html("b", {}, !tried ? "○" : right ? "✓" : "✗"), text);
    });
    refill(asking,
      html("p", { "aria-live": "polite" }, html("b", {}, title), " ", ask),
      html("div", { class: "ms-bar" }, sounds.map(({ name, notes }) => playButton(name, `Play ${name}`, () => [{ role: "tune", notes }]))),
      html("div", { role: "group", "aria-label": ask }, options));
    const last = choices[tries[place].at(-1)];
    const verdict = last && html("div", { class: `ms-verdict ${last.right ? "match" : "substitution"}` },
      html("b", {}, last.right ? "Right. " : "Not quite. "), last.why);
    refill(reply, verdict, result());
    refill(bar, keyed("‹ Back", "Previous question", turn(-1)), keyed("Next ›", "Next question", turn(1)),
      keyed("Reset", "Reset", restart), progress());
  }

  restart();
  draw();
  return silence;
}

export default { render };
