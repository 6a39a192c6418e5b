// The table page: its forms become moves, and pushes leave focus where it was.
(() => {
  const DOUBLE_TAP = 400; // milliseconds; the second tap would land on the next decision's button

  const byId = (id) => document.getElementById(id);
  const sent = new Map();
  const title = document.title;
  let lastTap = { at: -Infinity, touch: false };
  let drawer = "";
  let region = null; // that had the focus before the latest push

  // Moves

  function moveOf(form, button) {
    const move = JSON.parse(button.value);
    const data = new FormData(form);
    for (const field of form.elements) {
      const name = field.name;
      if (!(name in move) || name === "move") continue;
      if (Array.isArray(move[name])) move[name] = data.getAll(name);
      else if (field.type === "checkbox") move[name] = field.checked;
      else if (data.has(name)) move[name] = data.get(name).toWellFormed?.() ?? data.get(name);
    }
    return move;
  }

  document.addEventListener("pointerdown", (event) => (lastTap.touch = event.pointerType === "touch"));

  document.addEventListener("click", (event) => {
    if (!event.target.closest("button[name=move]")) return;
    const again = event.timeStamp - lastTap.at < DOUBLE_TAP && (event.detail > 1 || (lastTap.touch && event.detail));
    if (again) event.preventDefault();
    else lastTap.at = event.timeStamp;
  });

  document.addEventListener("keydown", (event) => {
    // Safari ends a composition just before the Enter that confirmed it, which it marks 229.
    const unmeant = event.isComposing || event.keyCode === 229 || event.repeat;
    if (event.key === "Enter" && unmeant && event.target.matches("input, button")) event.preventDefault();
    if (event.key === "Escape" && drawer && !event.isComposing) openDrawer("");
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-move]")) return;
    event.preventDefault();
    const button = event.submitter ?? form.querySelector("button[name=move]");
    const chat = form.id === "chat";
    if (chat ? !form.elements.text.value.trim() : [...sent.values()].some((earlier) => earlier.form === form)) return;
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    const move = moveOf(form, button);
    byId("refusal").textContent = "";
    sent.set(tableSocket.send(move), { form, move });
    if (chat) form.reset();
    else form.setAttribute("aria-busy", "true");
  });

  document.addEventListener("table:answer", ({ detail: { id, refusal } }) => {
    if (refusal) byId("refusal").textContent = refusal;
    if (!sent.has(id)) return; // sent before a reload
    const { form, move } = sent.get(id);
    sent.delete(id);
    form.removeAttribute("aria-busy");
    if (form.id !== "chat") {
      if (!refusal) form.reset();
    } else if (refusal) {
      form.elements.text.value = `${move.text} ${form.elements.text.value}`.trim();
      form.elements.text.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });

  document.addEventListener("click", (event) => {
    if (event.target.closest("#refusal")) byId("refusal").textContent = "";
  });

  // Drawers

  function openDrawer(key) {
    const dialog = byId("drawer");
    const opener = document.querySelector(`[data-drawer="${key || drawer}"]`);
    if (key !== drawer) byId("slot-drawer").replaceChildren();
    drawer = key;
    tableSocket.openDrawer(key);
    for (const button of document.querySelectorAll("[data-drawer]:not([data-drawer=''])")) {
      button.setAttribute("aria-expanded", button.dataset.drawer === key);
    }
    if (key) {
      byId("drawer-title").textContent = opener.textContent;
      if (!dialog.open) dialog.show();
      byId("drawer-title").focus();
    } else {
      dialog.close();
      opener?.focus();
    }
  }

  document.addEventListener("click", (event) => {
    const key = event.target.closest("[data-drawer]")?.dataset.drawer;
    if (key !== undefined) openDrawer(key === drawer ? "" : key);
  });

  // Pushes

  function showTurn() {
    const mine = byId("slot-move").querySelector("button[name=move]");
    document.title = mine ? `● Your move · ${title}` : title;
    const phase = document.querySelector("#slot-phases [aria-current=step]");
    document.body.dataset.phase = phase?.textContent.trim().toLowerCase() ?? "";
  }

  function keepFocus(answered) {
    if (!region || document.activeElement !== document.body) return;
    // Only my own move leads on to a button: after another's, a key that I was about to press must not play.
    const next = answered && region.id === "your-move" && region.querySelector("button[name=move]");
    (next || (region.id === "drawer" ? byId("drawer-title") : byId("your-move"))).focus({ preventScroll: !next });
  }

  document.addEventListener("table:before-push", () => {
    region = document.activeElement?.closest("#your-move, #drawer, #slot-extras, #slot-undo, #slot-banner");
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    showTurn();
    keepFocus(push.answer);
  });

  document.addEventListener("DOMContentLoaded", () => {
    showTurn();
    releaseEarlyActions(); // before any push can give their buttons another meaning
    const table = byId("table");
    tableSocket.showWith((text) => htmx.swap({ sourceElement: table, target: table, swap: "none", text }));
  });

  document.addEventListener("table:connection", ({ detail: state }) => {
    byId("connection").textContent = byId("connection").dataset[state] ?? "";
  });
})();
