// The table page: its drawers, and pushes that leave focus where it was.
(() => {
  const table = byId("table");
  const title = document.title;
  let drawer = "";
  let region = null; // that had the focus before the latest push

  // Drawers

  // A tab's `picked` is its drawer's key with what the picker last showed, where the drawer opens again.
  const tabOf = (key) => document.querySelector(`[data-drawer="${key}"]`);

  function openDrawer(key) {
    const opener = document.querySelector("[data-item][aria-expanded=true]");
    const item = tabOf(key)?.dataset.of;
    if (key !== drawer) byId("slot-drawer").replaceChildren();
    drawer = key;
    tableSocket.openDrawer(tabOf(key)?.picked ?? key);
    table.classList.toggle("with-drawer", Boolean(key));
    for (const button of document.querySelectorAll("[data-item]")) button.setAttribute("aria-expanded", button.dataset.item === item);
    for (const tab of byId("menu").children) tab.setAttribute("aria-expanded", tab.dataset.drawer === key);
    for (const part of document.querySelectorAll("[data-of]")) part.hidden = part.dataset.of !== item;
    if (key) {
      byId("drawer-title").textContent = tabOf(key).textContent;
      if (!byId("drawer").open) byId("drawer").show();
      byId("drawer-title").focus();
    } else {
      byId("drawer").close();
      // On a phone the opener is off screen, behind "Menu".
      (byId("to-side").offsetParent ? byId("to-side") : opener).focus();
    }
    byId("play").scrollIntoView();
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-item], [data-drawer], #close-drawer");
    if (!button) return;
    const { item, drawer: key = "" } = button.dataset;
    const opens = item && button.getAttribute("aria-expanded") === "false";
    openDrawer(opens ? byId("menu").querySelector(`[data-of=${item}]`).dataset.drawer : key);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-picker]")) tableSocket.openDrawer((tabOf(drawer).picked = `${drawer}:${target.value}`));
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && drawer && !event.isComposing) openDrawer("");
  });

  // Pushes

  const setData = (element, name, value = "") => element.dataset[name] === value || (element.dataset[name] = value);

  // What one panel says and the styles of others depend on.
  function showState() {
    const mine = Boolean(byId("slot-move").querySelector("button[name=move]"));
    const alone = !byId("slot-crew").hasChildNodes() && byId("invite") && byId("slot-online").querySelector("li:only-child");
    table.classList.toggle("my-turn", mine);
    table.classList.toggle("paused", Boolean(byId("resume")));
    table.classList.toggle("alone-at-table", Boolean(alone));
    setData(table, "yours", byId("slot-board").querySelector("[data-yours]")?.dataset.yours);
    setData(document.body, "phase", byId("slot-phases").querySelector("[aria-current=step]")?.textContent.trim().toLowerCase());
    document.title = mine ? `● Your move · ${title}` : title;
  }

  function keepFocus(answered) {
    if (!region || document.activeElement !== document.body) return;
    // Only my own move leads on to a button: after another's, a key that I was about to press must not play.
    const next = answered && region.id === "your-move" && region.querySelector("button[name=move]");
    (next || (region.id === "drawer" ? byId("drawer-title") : byId("your-move"))).focus({ preventScroll: !next });
  }

  document.addEventListener("table:before-push", () => {
    region = document.activeElement?.closest("#your-move, #drawer, #moves, #slot-undo, #slot-banner");
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    showState();
    keepFocus(push.answer);
  });

  showState();

  document.addEventListener("DOMContentLoaded", () => {
    releaseEarlyActions(); // before any push can give their buttons another meaning
    moves.start();
    drafts.start();
    tableSocket.showWith((text) => htmx.swap({ sourceElement: table, target: table, swap: "none", text }));
  });

  document.addEventListener("table:connection", ({ detail: state }) => {
    byId("connection").textContent = byId("connection").dataset[state] ?? "";
  });
})();
