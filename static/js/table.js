// The table page: its forms become moves, and pushes leave typing, scrolling and focus where they were.
(() => {
  const DOUBLE_TAP = 400; // milliseconds; the second tap would land on the next decision's button
  const NEAR_BOTTOM = 60; // pixels

  const byId = (id) => document.getElementById(id);
  const sent = new Map();
  const edited = new Set(); // forms that hold unsent choices
  const title = document.title;
  let lastTap = { at: -Infinity, touch: false };
  let drawer = "";
  let before = {};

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
    if (form.id === "chat") {
      if (refusal) form.elements.text.value = `${move.text} ${form.elements.text.value}`.trim();
    } else if (!refusal) {
      form.reset();
      edited.delete(form);
      if (form.hasAttribute("hx-morph-skip")) {
        form.removeAttribute("hx-morph-skip");
        tableSocket.openDrawer(drawer);
      }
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

  // A form being filled in keeps the values it began with, which is what lets two edits of a note be merged.
  document.addEventListener("input", (event) => {
    event.target.closest("#slot-drawer form")?.setAttribute("hx-morph-skip", "");
    if (event.target.form) edited.add(event.target.form);
  });

  // Pushes

  function showTurn() {
    const mine = byId("slot-move").querySelector("button[name=move]");
    document.title = mine ? `● Your move · ${title}` : title;
    const phase = document.querySelector("#slot-phases [aria-current=step]");
    document.body.dataset.phase = phase?.textContent.trim().toLowerCase() ?? "";
  }

  const isTicked = (field) => field.type === "radio" || field.type === "checkbox";
  const fieldsOf = (form) => [...form.querySelectorAll("input, select, textarea")];
  const editsOf = (form) => fieldsOf(form).map((field) => ({ field, value: field.value, checked: field.checked }));

  // Another's move can change a form's suggestions, or send it to a new place on the page. What was chosen stays.
  function keepEdits() {
    for (const [old, edits] of before.edits) {
      const form = byId(old.id);
      edited.delete(old);
      if (!form) continue;
      edited.add(form);
      if (form !== old) form.closest("details")?.setAttribute("open", "");
      for (const field of fieldsOf(form)) {
        const was = edits.find((edit) => edit.field.name === field.name && (!isTicked(field) || edit.value === field.value));
        if (!was) continue;
        const gone = field.options && ![...field.options].some((option) => option.value === was.value);
        if (isTicked(field)) field.checked = was.checked || (field.type === "radio" && field.checked);
        else if (field.value !== was.value && !gone) field.value = was.value;
        if (was.field === before.focused) field.focus({ preventScroll: true });
      }
    }
  }

  function keepFocus(answered) {
    const { region } = before;
    if (!region || document.activeElement !== document.body) return;
    // Only my own move leads on to a button: after another's, a key that I was about to press must not play.
    const next = answered && region.id === "your-move" && region.querySelector("button[name=move]");
    (next || (region.id === "drawer" ? byId("drawer-title") : byId("your-move"))).focus({ preventScroll: !next });
  }

  const logIsAtEnd = (log) => log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_BOTTOM;
  const scrollLog = () => (byId("log").scrollTop = byId("log").scrollHeight);
  const seqOf = (entry) => Number(entry?.id.slice(1) ?? 0);

  document.addEventListener("table:before-push", ({ detail: push }) => {
    if (!push.content) return;
    const focused = document.activeElement;
    before = {
      focused,
      region: focused?.closest("#your-move, #drawer, #slot-extras, #slot-undo, #slot-banner"),
      edits: [...edited].map((form) => [form, editsOf(form)]),
      following: logIsAtEnd(byId("log")),
      last: seqOf(byId("entries").lastElementChild),
    };
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    const entries = byId("entries");
    const oldest = push.seq - Number(entries.dataset.window);
    while (entries.firstElementChild && seqOf(entries.firstElementChild) <= oldest) entries.firstElementChild.remove();
    const fresh = [];
    for (let entry = entries.lastElementChild; seqOf(entry) > before.last; entry = entry.previousElementSibling) {
      fresh.unshift(entry);
    }
    if (push.live) for (const entry of fresh) document.dispatchEvent(new CustomEvent("table:entry", { detail: entry }));
    if (before.following || (push.answer && fresh.length)) scrollLog();
    showTurn();
    keepEdits();
    keepFocus(push.answer);
  });

  // Drafts: what is being typed outlives the reload that an upgrade or a new role brings.

  const draftKey = `drafts ${location.pathname}`;
  const buttonsOf = (field) => [...field.form.querySelectorAll("button[name=move]")];
  let drafts = JSON.parse(sessionStorage.getItem(draftKey)) ?? [];

  addEventListener("pagehide", () => {
    const typed = [...document.querySelectorAll("form[data-move]:not([aria-busy]) [dir=auto][name]")]
      .filter((field) => field.value !== field.defaultValue)
      .map((field) => ({
        id: field.id,
        value: field.value,
        drawer: field.closest("#drawer") && drawer,
        moves: buttonsOf(field).map((button) => button.value),
      }));
    sessionStorage.setItem(draftKey, JSON.stringify([...drafts, ...typed]));
  });

  function restoreDrafts(inDrawer) {
    for (const { id, value, moves } of drafts.filter((draft) => Boolean(draft.drawer) === inDrawer)) {
      const field = byId(id);
      if (!field) continue;
      field.value = value;
      // A note's buttons hold the text that the edit began from.
      if (inDrawer) buttonsOf(field).forEach((button, index) => (button.value = moves[index] ?? button.value));
      for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    drafts = drafts.filter((draft) => Boolean(draft.drawer) !== inDrawer);
  }

  document.addEventListener("table:push", () => drafts.length && byId("slot-drawer").firstChild && restoreDrafts(true));

  document.addEventListener("DOMContentLoaded", () => {
    restoreDrafts(false);
    drafts = drafts.filter((draft) => document.querySelector(`[data-drawer="${draft.drawer}"]`));
    if (drafts.length) openDrawer(drafts[0].drawer);
    showTurn();
    scrollLog();
    let following = true;
    byId("log").addEventListener("scrollend", () => (following = logIsAtEnd(byId("log"))));
    new ResizeObserver(() => following && scrollLog()).observe(byId("log"));
  });

  document.addEventListener("table:connection", ({ detail: state }) => {
    byId("connection").textContent = byId("connection").dataset[state] ?? "";
  });
})();
