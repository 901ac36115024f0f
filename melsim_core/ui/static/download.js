// Buttons that ask Python for a file, and save it through the browser.

function render({ model, el }) {
  const waiting = new Set(); // so that only the view that asked saves the file
  const want = (label) => {
    const ticket = Math.random();
    waiting.add(ticket);
    tell(model, "want", { label, ticket });
  };
  model.on("msg:custom", ({ name, ticket }, [content]) => {
    if (!waiting.delete(ticket)) return;
    const href = URL.createObjectURL(new Blob([content]));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  follow(model, ["data"], () => refill(el, html("div", { class: "ms-bar" },
    model.get("data").labels.map((label) => button(`↓ ${label}`, `Download ${label}`, () => want(label))))));
}

export default { render };
