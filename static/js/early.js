// On a slow line the table is painted before its other scripts arrive. What is pressed or typed meanwhile waits for them.
const releaseEarlyActions = (() => {
  const [typed, pressed] = [new Set(), new Set()];
  const holding = new AbortController();
  const options = { capture: true, signal: holding.signal };

  addEventListener("input", ({ target }) => typed.add(target), options);
  // Enter in a field clicks its form's first button.
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    pressed.add(button);
  }, options);

  return () => {
    holding.abort();
    for (const field of typed) field.dispatchEvent(new Event("input", { bubbles: true }));
    for (const button of pressed) button.click();
  };
})();
