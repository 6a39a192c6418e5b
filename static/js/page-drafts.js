// What is typed in a <form data-draft="a key for this seat and form"> stays on this device until it is saved or discarded.
// A field called "look" has a hidden "look_base": the text that its edit began from, which the server merges against.
// The form's hidden "draft" names what is sent. The server confirms it by redirecting to "#saved-<draft>[-<anchor>]", or
// with an element that has data-saved="<draft>". After adding such a form or element to a page, fire "page:content" on the document.
"use strict";
{
  const PREFIX = "page draft ";
  const savedTexts = new WeakMap(); // by field: what the server last had

  const keyOf = (form) => PREFIX + form.dataset.draft;
  const baseOf = ({ form, name }) => form.elements[`${name}_base`];
  const fieldsOf = (form) => [...form.elements].filter(baseOf);
  const read = (key) => JSON.parse(localStorage.getItem(key)) ?? { id: "", fields: {} };

  const store = (form, draft) => {
    const edited = Object.keys(draft.fields).length > 0;
    form.toggleAttribute("data-edited", edited);
    form.elements.draft.value = draft.id;
    try {
      if (edited) localStorage.setItem(keyOf(form), JSON.stringify(draft));
      else localStorage.removeItem(keyOf(form));
    } catch {
      form.querySelector("[data-storage-full]").hidden = false;
    }
  };

  const remember = (field) => {
    const draft = { ...read(keyOf(field.form)), id: Math.random().toString(36).slice(2) };
    if (field.value === baseOf(field).value) delete draft.fields[field.name];
    else draft.fields[field.name] = { value: field.value, base: baseOf(field).value };
    store(field.form, draft);
  };

  const show = (form) => {
    const draft = read(keyOf(form));
    for (const field of fieldsOf(form)) {
      const edit = draft.fields[field.name];
      if (edit?.value.trim() === savedTexts.get(field)) delete draft.fields[field.name];
      else if (edit) [field.value, baseOf(field).value] = [edit.value, edit.base];
    }
    store(form, draft);
    if (form.matches("[data-edited]")) form.closest("details")?.setAttribute("open", "");
  };

  const start = () => {
    const [, saved, anchor] = location.hash.match(/^#saved-(\w+)-?(.*)/) ?? [];
    if (anchor) location.replace(`#${anchor}`);
    const confirmed = [saved, document.querySelector("[data-saved]")?.dataset.saved];
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX) && confirmed.includes(read(key).id)) localStorage.removeItem(key);
    }
    for (const form of document.querySelectorAll("form[data-draft]")) {
      for (const field of fieldsOf(form).filter((field) => !savedTexts.has(field))) {
        savedTexts.set(field, baseOf(field).value);
        if (field.value === (field.defaultValue ?? field.value)) continue;
        // Typed on a slow line, before this script arrived. An older draft is kept above it.
        const older = read(keyOf(form)).fields[field.name]?.value ?? "";
        if (!field.value.includes(older)) field.value = `${older}\n${field.value}`;
        remember(field);
      }
      show(form);
    }
  };

  document.addEventListener("input", ({ target }) => savedTexts.has(target) && remember(target));

  document.addEventListener("reset", (event) => {
    const form = event.target;
    if (!form.matches("[data-draft]")) return;
    event.preventDefault();
    if (!confirm("Discard what you wrote?")) return;
    for (const field of fieldsOf(form)) field.value = baseOf(field).value = savedTexts.get(field);
    store(form, { id: "", fields: {} });
  });

  // Another tab's typing is shown here, so that typing here next does not overwrite it.
  addEventListener("storage", ({ key, newValue }) => {
    for (const form of document.querySelectorAll("form[data-draft]")) if (newValue && key === keyOf(form)) show(form);
  });

  document.addEventListener("page:content", start);
  start();
}
