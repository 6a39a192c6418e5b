// Ignores presses that were not meant: a double tap, a held key, and a button that another's move changed under the finger.
{
  const DOUBLE_TAP = 400; // milliseconds; the second tap would land on the next decision's button
  const REACTION = 700; // a press this soon after a change was aimed at the button as it was
  const BUTTONS = "button[name=move]";

  // Most buttons' values change harmlessly, with the counters that guard against a stale move.
  const meaningOf = (button) => (button.form?.id === "undo" ? button.value : button.textContent);
  const changedAt = new WeakMap();
  let meanings = [];
  let pressed = { at: 0, touch: false };
  let lastTap = -Infinity;

  document.addEventListener("table:before-push", ({ detail: push }) => {
    const mine = push.answer || document.body.hasAttribute("data-pending");
    const aimedAt = mine ? [] : document.querySelectorAll(pressed.touch ? BUTTONS : `${BUTTONS}:is(:hover, :focus)`);
    meanings = Array.from(aimedAt, (button) => [button, meaningOf(button)]);
  });

  document.addEventListener("table:push", () => {
    for (const [button, meaning] of meanings) if (meaningOf(button) !== meaning) changedAt.set(button, performance.now());
  });

  document.addEventListener("pointerdown", ({ pointerType }) => (pressed = { at: performance.now(), touch: pointerType === "touch" }));

  document.addEventListener("click", (event) => {
    const button = event.target.closest(BUTTONS);
    if (!button || !event.isTrusted) return;
    if (event.detail) {
      if (event.timeStamp - lastTap < DOUBLE_TAP && (event.detail > 1 || pressed.touch)) return event.preventDefault();
      lastTap = event.timeStamp;
    }
    const began = event.detail ? pressed.at : performance.now(); // a key's click has no detail
    if (!changedAt.has(button) || changedAt.get(button) < began - REACTION) return;
    event.preventDefault();
    changedAt.delete(button);
    moves.refuse("That button has just changed. Press it again if you mean it.", button.form.id);
  });

  document.addEventListener("keydown", (event) => {
    // Safari ends a composition just before the Enter that confirmed it, which it marks 229.
    const unmeant = event.isComposing || event.keyCode === 229 || event.repeat;
    if (event.key === "Enter" && unmeant && event.target.matches("input, button")) event.preventDefault();
  });
}
