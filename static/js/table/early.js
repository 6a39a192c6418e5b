// For all of the table's scripts.
const byId = (id) => document.getElementById(id);

// The table has been painted with its connection, or has none for now. What play can do without waits for this.
const playable = new Promise((resolve) => {
  const SILENT_SOCKET = 2000; // milliseconds
  document.addEventListener("DOMContentLoaded", () => setTimeout(resolve, SILENT_SOCKET));
  document.addEventListener("table:connection", () => requestAnimationFrame(() => requestAnimationFrame(resolve)), { once: true });
});
playable.then(() => document.body.classList.add("with-scenery"));

// A font's arrival lays the whole page out again. So both are added at once: before the first layout, or else with the scenery.
const fontsShown = (async ({ bodyFont, displayFont }) => {
  let laidOut = false;
  requestAnimationFrame(() => (laidOut = true));
  document.addEventListener("DOMContentLoaded", () => (laidOut = true)); // layout.js has measured the page
  const files = Object.entries({ Figtree: bodyFont, "Young Serif": displayFont });
  const loads = await Promise.allSettled(files.map(([family, file]) => new FontFace(family, `url("${file}")`, { weight: "400 700" }).load()));
  if (laidOut) await playable;
  for (const { value: font } of loads) if (font) document.fonts.add(font);
})(document.currentScript.dataset);

// Whether a key sends the message box rather than breaks its line. If so, the line is left unbroken.
function entersMessage(event) {
  const { key, target, shiftKey, ctrlKey, metaKey } = event;
  // Safari ends a composition before it reports the Enter that ended it, which then has the code 229.
  if (key !== "Enter" || event.isComposing || event.keyCode === 229 || !target.matches("[data-enter-sends]")) return false;
  if (shiftKey || (matchMedia("(pointer: coarse)").matches && !ctrlKey && !metaKey)) return false;
  event.preventDefault();
  return true;
}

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
  addEventListener("keydown", (event) => entersMessage(event) && event.target.form.querySelector("button").click(), options);

  return () => {
    holding.abort();
    for (const field of typed) field.dispatchEvent(new Event("input", { bubbles: true }));
    for (const button of pressed) button.click();
  };
})();
