// Records of one kind, for this seat at this table.
const seatStorage = (kind, onChange) => deviceStorage(`${kind} ${document.querySelector("[data-seat]").dataset.seat} `, onChange, () => {
  byId("refusal").textContent = "This browser’s storage is full. Send what you write before you leave the page.";
});

// What is typed or chosen in a <form data-move> stays on this device until the server has saved it or its writer discards it.
// Pushes redraw every form freely; then each field shows its draft if it has one, and otherwise what the server drew.
// A draft is stored under its form's id as { drawer, picked, fields, move }, and each edited field as { value, base, baseName, prose }.
// `picked` is the drawer's key with whatever its picker showed.
// A choice inside [data-remember] stays in the draft after it is sent.
// `base` is the text that the edit began from. A field with data-base sends it under that name, for the server to merge.
const drafts = (() => {
  const stored = seatStorage("draft", show);
  const opened = new WeakSet(); // forms that have been unfolded for their draft once
  let started = false;

  const openDrawer = () => document.querySelector("[data-drawer][aria-expanded=true]")?.dataset.drawer;
  const openerOf = (draft) => document.querySelector(`#menu [data-drawer="${draft.drawer}"]`);
  const fieldsOf = (form) => [...form.querySelectorAll("input, select, textarea")];
  const isTickable = (field) => field.type === "radio" || field.type === "checkbox";
  const isWritten = ({ prose, value, base }) => prose && value.trim() && value !== base;
  const writingIn = (fields = {}) => Object.values(fields).filter(isWritten).map(({ value }) => value).join("\n");
  const save = (id, draft) => stored.put(id, Object.keys(draft.fields).length ? draft : null);
  const setAside = (fields) => writingIn(fields) && save(`aside-${Math.random()}`, { drawer: "", fields });

  // Typing

  document.addEventListener("input", ({ target: field }) => {
    const { form, name, defaultValue } = field;
    if (!form?.matches("[data-move]")) return;
    const fields = { ...stored.get(form.id)?.fields };
    const value = isTickable(field) ? new FormData(form).getAll(name) : field.value;
    // Typed on a slow line, before the field could show its draft.
    if (!started && fields[name] && fields[name].value !== value) setAside({ [name]: fields[name] });
    const base = fields[name]?.base ?? defaultValue;
    fields[name] = { value, base, baseName: field.dataset.base, prose: field.dir === "auto", remembered: Boolean(field.closest("[data-remember]")) };
    if (value === base && base === defaultValue && !moves.isPending(form.id)) delete fields[name];
    // An edit that the server merges can still be saved when its form has gone.
    const move = form.querySelector("[data-base]") ? moveOf(form, form.querySelector("button[name=move]")) : null;
    save(form.id, { drawer: form.closest("#drawer") ? openDrawer() : "", picked: tableSocket.drawer(), fields, move });
    opened.add(form);
    form.toggleAttribute("data-edited", Boolean(stored.get(form.id)));
  });

  document.addEventListener("reset", (event) => {
    const { id } = event.target;
    event.preventDefault();
    if (!writingIn(stored.get(id)?.fields) || confirm("Discard what you wrote?")) discard(id);
  });

  function discard(id) {
    stored.put(id);
    show();
  }

  function moveOf(form, button) {
    const move = JSON.parse(button.value);
    const data = new FormData(form);
    for (const { name, type, checked } of fieldsOf(form)) {
      if (!(name in move)) continue;
      if (Array.isArray(move[name])) move[name] = data.getAll(name);
      else if (type === "checkbox") move[name] = checked;
      else if (data.has(name)) move[name] = data.get(name).toWellFormed?.() ?? data.get(name);
    }
    return move;
  }

  // Showing

  function showField(field, draft) {
    const value = draft?.fields[field.name]?.value;
    if (isTickable(field)) {
      const isOffered = (other) => other.name === field.name && value.includes(other.value);
      const stands = value && (field.type === "checkbox" || fieldsOf(field.form).some(isOffered));
      field.checked = stands ? value.includes(field.value) : field.defaultChecked;
    } else if (field.options) {
      const options = [...field.options];
      const wanted = options.find((option) => option.value === value) ?? options.find((option) => option.defaultSelected) ?? options[0];
      if (wanted && !wanted.selected) wanted.selected = true;
    } else if (field.value !== (value ?? field.defaultValue)) {
      field.value = value ?? field.defaultValue;
    }
  }

  // A form in a closed drawer, or in a fold that has yet to be opened, is only out of sight.
  function hasGone(id, draft) {
    if (byId(id) || byId(id.replace(/^offer-/, "fold-")) || moves.isPending(id)) return false;
    return !openerOf(draft) || (draft.drawer === openDrawer() && byId("slot-drawer").hasChildNodes());
  }

  function show() {
    for (const form of document.querySelectorAll("form[data-move]")) {
      const draft = stored.get(form.id);
      for (const field of fieldsOf(form)) showField(field, draft);
      form.toggleAttribute("data-edited", Boolean(draft));
      if (!draft || opened.has(form)) continue;
      opened.add(form);
      for (const field of fieldsOf(form).filter(({ name }) => name in draft.fields)) {
        for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      }
    }
    showUnsent(stored.entries().filter(([id, draft]) => writingIn(draft.fields) && hasGone(id, draft)));
    document.dispatchEvent(new CustomEvent("table:drafts"));
  }

  function showUnsent(unsent) {
    const list = byId("unsent");
    for (const item of [...list.children]) if (!unsent.some(([id]) => id === item.dataset.draft)) item.remove();
    for (const [id, draft] of unsent) {
      if (!byId(`unsent-${id}`)) {
        const item = list.appendChild(byId("unsent-item").content.firstElementChild.cloneNode(true));
        item.dataset.draft = id;
        item.querySelector("textarea").id = item.querySelector("[data-copy]").dataset.copy = `unsent-${id}`;
        item.querySelector(`[data-unsent=${draft.move ? "message" : "save"}]`).remove();
      }
      byId(`unsent-${id}`).value = writingIn(draft.fields);
    }
  }

  byId("unsent").addEventListener("click", ({ target }) => {
    const action = target.dataset.unsent;
    if (!action) return;
    const id = target.closest("[data-draft]").dataset.draft;
    const { move, fields } = stored.get(id);
    if (action === "save") return moves.send(id, move, "Save");
    if (action === "message") {
      const message = byId("message");
      message.value = `${message.value}\n${writingIn(fields)}`.trim();
      message.dispatchEvent(new Event("input", { bubbles: true }));
    }
    discard(id);
    byId(action === "message" ? "message" : "your-move").focus();
  });

  // Pushes

  let caret = null;

  document.addEventListener("table:before-push", () => {
    const { form, name, value, selectionStart, selectionEnd } = document.activeElement;
    caret = form && { id: form.id, name, value, range: selectionStart == null ? null : [selectionStart, selectionEnd] };
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    for (const [id, draft] of stored.entries()) if (!writingIn(draft.fields) && hasGone(id, draft)) stored.put(id);
    show();
    // A form that moves to another part of the page is drawn anew.
    if (!caret || !stored.get(caret.id) || !byId(caret.id) || document.activeElement !== document.body) return;
    const field = fieldsOf(byId(caret.id)).find(({ name, value }) => name === caret.name && value === caret.value);
    field?.focus({ preventScroll: true });
    if (caret.range) field?.setSelectionRange(...caret.range);
  });

  return {
    moveOf,
    show,
    writingIn,
    has: (id) => Boolean(stored.get(id)),
    start() {
      started = true;
      show();
      const isWaiting = ([id, draft]) => openerOf(draft) && writingIn(draft.fields) && !moves.isPending(id);
      const [, waiting] = stored.entries().find(isWaiting) ?? [];
      if (!waiting || openDrawer()) return;
      openerOf(waiting).picked = waiting.picked;
      openerOf(waiting).click();
    },
    // The edited fields that a move carries.
    sentWith: (id, move) => Object.fromEntries(Object.entries(stored.get(id)?.fields ?? {}).filter(([name, { remembered }]) => name in move && !remembered)),
    release(id, sent) {
      const draft = structuredClone(stored.get(id));
      if (draft) save(id, { ...draft, fields: release(draft.fields, sent) });
    },
    // Never joined to newer text, which could turn a whisper into talk.
    giveBack(id, fields) {
      const newer = stored.get(id)?.fields;
      if (writingIn(newer)) setAside(fields);
      else save(id, { drawer: "", fields: { ...newer, ...fields } });
    },
  };
})();
