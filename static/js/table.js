// The table page: its drawers, and pushes that leave focus where it was.
(() => {
  const byId = (id) => document.getElementById(id);
  const title = document.title;
  let drawer = "";
  let region = null; // that had the focus before the latest push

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

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && drawer && !event.isComposing) openDrawer("");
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
    moves.start();
    drafts.start();
    const table = byId("table");
    tableSocket.showWith((text) => htmx.swap({ sourceElement: table, target: table, swap: "none", text }));
  });

  document.addEventListener("table:connection", ({ detail: state }) => {
    byId("connection").textContent = byId("connection").dataset[state] ?? "";
  });
})();
