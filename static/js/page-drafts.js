// What is typed in a <form data-draft="a key for this seat and form"> stays on this device until it is saved or discarded.
// A field called "look" has a hidden "look_base": the text that its edit began from, which the server merges against.
// The form's hidden "draft" names what is sent. The server confirms it by redirecting to "#saved-<draft>[-<anchor>]". There,
// data-draft-of may give the key of the form that edits what was saved. After adding a form, fire "page:content" on the document.
"use strict";
const pageDrafts = (() => {
  // Another tab's typing is shown here, so that typing here next does not overwrite it.
  const stored = deviceStorage(
    "page draft ",
    (key) => stored.get(key) && formsOf(key).forEach(show),
    (key) => formsOf(key).forEach((form) => (form.querySelector("[data-storage-full]").hidden = false)),
  );
  const savedTexts = new WeakMap(); // by field: what the server last had

  const forms = () => [...document.querySelectorAll("form[data-draft]")];
  const formsOf = (key) => forms().filter((form) => form.dataset.draft === key);
  const baseOf = ({ form, name }) => form.elements[`${name}_base`];
  const fieldsOf = (form) => [...form.elements].filter(baseOf);
  const valueOf = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);
  // `sent` has the values of the latest saves that are yet to be confirmed, by id.
  const read = (key) => ({ id: "", fields: {}, sent: {}, ...structuredClone(stored.get(key)) });
  const all = () => stored.entries().map(([key]) => [key, read(key)]);
  const isEdited = (draft) => Object.keys(draft.fields).length > 0;
  const write = (key, draft) => stored.put(key, isEdited(draft) && draft);

  const fill = (field, value, base) => {
    if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field.value !== value) field.value = value;
    baseOf(field).value = base;
  };

  const store = (form, draft) => {
    form.toggleAttribute("data-edited", isEdited(draft));
    form.elements.draft.value = draft.id;
    write(form.dataset.draft, draft);
  };

  const remember = (field) => {
    const draft = { ...read(field.form.dataset.draft), id: Math.random().toString(36).slice(2) };
    draft.title = field.form.elements.name?.value;
    const [value, base] = [valueOf(field), baseOf(field).value];
    // Going back to the base is an edit too, if something else is on its way to the server.
    if (value === base && !Object.keys(draft.sent).length) delete draft.fields[field.name];
    else draft.fields[field.name] = { value, base };
    store(field.form, draft);
  };

  const show = (form) => {
    const draft = read(form.dataset.draft);
    for (const field of fieldsOf(form)) {
      const edit = draft.fields[field.name];
      if (edit?.value.trim() === savedTexts.get(field)) delete draft.fields[field.name];
      else if (edit) fill(field, edit.value, edit.base);
    }
    store(form, draft);
    if (isEdited(draft)) form.closest("details")?.setAttribute("open", "");
  };

  // Forgets what was sent. Whatever has been typed since stays, as an edit of it.
  const saved = (id, newKey) => {
    const [key, draft] = all().find(([, { sent }]) => id in sent) ?? [];
    if (!draft) return;
    const values = draft.sent[id];
    const sent = Object.fromEntries(Object.entries(draft.sent).slice(Object.keys(draft.sent).indexOf(id) + 1));
    const form = formsOf(key).find((form) => form.elements.draft.value === draft.id);
    const merged = Object.entries(draft.fields).filter(([name]) => name in values).map(([name, field]) => [name, { ...field, baseName: name }]);
    const fields = release(Object.fromEntries(merged), Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])));
    stored.put(key);
    write(newKey ?? key, { ...draft, fields, sent });
    if (!form) return;
    form.dataset.draft = newKey ?? key;
    form.toggleAttribute("data-edited", isEdited({ fields }));
    for (const field of fieldsOf(form)) savedTexts.set(field, (baseOf(field).value = values[field.name]));
  };

  const start = () => {
    for (const form of forms()) {
      for (const field of fieldsOf(form).filter((field) => !savedTexts.has(field))) {
        savedTexts.set(field, baseOf(field).value);
        if (field.type === "checkbox" || field.value === (field.defaultValue ?? field.value)) continue;
        // Typed on a slow line, before this script arrived. An older draft is kept above it.
        const older = read(form.dataset.draft).fields[field.name]?.value ?? "";
        if (!field.value.includes(older)) field.value = `${older}\n${field.value}`;
        remember(field);
      }
      show(form);
    }
  };

  document.addEventListener("input", ({ target }) => savedTexts.has(target) && remember(target));

  document.addEventListener("submit", ({ target: form }) => {
    const draft = form.dataset.draft && read(form.dataset.draft);
    if (!draft?.id) return;
    const values = Object.fromEntries(fieldsOf(form).map((field) => [field.name, valueOf(field)]));
    store(form, { ...draft, sent: Object.fromEntries([...Object.entries(draft.sent), [draft.id, values]].slice(-3)) });
  });

  document.addEventListener("reset", (event) => {
    const form = event.target;
    if (!form.matches("[data-draft]")) return;
    event.preventDefault();
    if (!confirm("Discard what you wrote?")) return;
    for (const field of fieldsOf(form)) fill(field, savedTexts.get(field), savedTexts.get(field));
    store(form, { id: "", fields: {} });
  });

  // A page that comes back from the browser's cache has missed what was saved meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  const [, id, anchor] = location.hash.match(/^#saved-(\w+)-?(.*)/) ?? [];
  if (anchor) location.replace(`#${anchor}`);
  if (id) saved(id, document.querySelector("[data-draft-of]")?.dataset.draftOf);
  document.addEventListener("page:content", start);
  start();

  return { all, saved };
})();
