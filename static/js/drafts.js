// What someone has typed or chosen, and not yet sent, outlasts pushes, a closed drawer and a reload.
(() => {
  const byId = (id) => document.getElementById(id);
  const openDrawer = () => document.querySelector("[data-drawer][aria-expanded=true]")?.dataset.drawer ?? "";
  const edited = new Map(); // each form with unsent choices, and the drawer that it belongs in, if any

  document.addEventListener("input", ({ target: { form } }) => {
    if (!form) return;
    const drawer = form.closest("#drawer") ? openDrawer() : "";
    edited.set(form, drawer);
    // In a drawer it keeps the values that it began with, which is what lets two edits of a note be merged.
    if (drawer) form.setAttribute("hx-morph-skip", "");
  });

  document.addEventListener("reset", ({ target: form }) => {
    form.removeAttribute("hx-morph-skip");
    if (edited.get(form)) tableSocket.openDrawer(openDrawer()); // for what it missed meanwhile
    edited.delete(form);
  });

  function unfold(element) {
    for (let fold = element; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  }

  // Pushes

  const isTicked = (field) => field.type === "radio" || field.type === "checkbox";
  const fieldsOf = (form) => [...form.querySelectorAll("input, select, textarea")];
  const choicesIn = (form) => fieldsOf(form).map((field) => ({ field, value: field.value, checked: field.checked }));
  let choices = new Map();
  let focused = null;

  // The night can move on under someone's writing.
  function rescue(form) {
    const written = choices.get(form).filter(({ field, value }) => field.matches("textarea") && value !== field.defaultValue);
    const text = written.map(({ value }) => value).join(" ").replace(/\s+/g, " ").trim();
    if (form.ariaBusy || !text) return;
    const message = byId("message");
    message.value = `${message.value} ${text}`.trim();
    message.dispatchEvent(new Event("input", { bubbles: true }));
    byId("refusal").textContent = "Play moved on before you sent what you wrote, so it is in the message box.";
  }

  // Another's move can change a form's suggestions, or send it to a new place on the page.
  function keepChoices(old) {
    const form = byId(old.id);
    edited.delete(old);
    if (!form) return rescue(old);
    edited.set(form, "");
    if (form !== old) unfold(form);
    for (const field of fieldsOf(form)) {
      const isSame = (was) => was.field.name === field.name && (!isTicked(field) || was.value === field.value);
      const was = choices.get(old).find(isSame);
      if (!was) continue;
      const gone = field.options && ![...field.options].some((option) => option.value === was.value);
      if (isTicked(field)) field.checked = was.checked || (field.type === "radio" && field.checked);
      else if (field.value !== was.value && !gone) field.value = was.value;
      if (was.field === focused) field.focus({ preventScroll: true });
    }
  }

  // Writing comes back even if its note has been deleted: saving it then makes a new one.
  function putBack(form) {
    if (!form.querySelector("textarea") || form.ariaBusy) return edited.delete(form);
    if (byId(form.id)) byId(form.id).replaceWith(form);
    else byId("slot-drawer").prepend(form);
    unfold(form);
    if (form.contains(focused)) focused.focus();
  }

  document.addEventListener("table:before-push", () => {
    choices = new Map([...edited.keys()].map((form) => [form, choicesIn(form)]));
    focused = document.activeElement;
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    const drawn = byId("slot-drawer").firstChild ? openDrawer() : null;
    for (const [form, drawer] of [...edited]) {
      if (!drawer && choices.has(form)) keepChoices(form);
      else if (drawer === drawn && !form.isConnected) putBack(form);
    }
    if (drawn) restore(drawn);
  });

  // Reloads, which an upgrade or a new role brings unasked

  const storageKey = `drafts ${location.pathname}`;
  const buttonsOf = (form) => [...form.querySelectorAll("button[name=move]")];
  let stored = JSON.parse(sessionStorage.getItem(storageKey)) ?? [];

  addEventListener("pagehide", () => {
    const typed = [...edited].flatMap(([form, drawer]) => {
      const moves = buttonsOf(form).map((button) => button.value);
      return fieldsOf(form)
        .filter((field) => !form.ariaBusy && field.dir === "auto" && field.value !== field.defaultValue)
        .map(({ id, value }) => ({ id, value, drawer, moves }));
    });
    sessionStorage.setItem(storageKey, JSON.stringify([...stored, ...typed]));
  });

  function restore(drawer) {
    for (const { id, value, moves } of stored.filter((draft) => draft.drawer === drawer)) {
      const field = byId(id);
      if (!field) continue;
      field.value = value;
      // A note's buttons hold the text that the edit began from.
      if (drawer) buttonsOf(field.form).forEach((button, index) => (button.value = moves[index] ?? button.value));
      unfold(field);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    stored = stored.filter((draft) => draft.drawer !== drawer);
  }

  document.addEventListener("DOMContentLoaded", () => {
    restore("");
    const openerOf = (draft) => document.querySelector(`[data-drawer="${draft.drawer}"]`);
    stored = stored.filter(openerOf);
    if (stored.length) openerOf(stored[0]).click();
  });
})();
