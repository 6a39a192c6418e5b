// What the table's drafts share with those of other pages. A draft's `fields` are its edited ones, each as { value, base }.

// Records that this device keeps. Each has a key of its own, so tabs cannot overwrite each other's.
// `onChange` is called with a record's id when another tab has changed it, and `onFull` when it could not be stored.
function deviceStorage(prefix, onChange, onFull) {
  const records = new Map();
  const remember = (id, record) => (record ? records.set(id, record) : records.delete(id));
  const read = (key) => remember(key.slice(prefix.length), JSON.parse(localStorage.getItem(key)));

  for (const key of Object.keys(localStorage)) if (key.startsWith(prefix)) read(key);
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(prefix)) return;
    read(key);
    onChange(key.slice(prefix.length));
  });

  return {
    get: (id) => records.get(id),
    entries: () => [...records],
    // With no record, this deletes.
    put(id, record) {
      remember(id, record);
      try {
        if (record) localStorage.setItem(prefix + id, JSON.stringify(record));
        else localStorage.removeItem(prefix + id);
      } catch {
        onFull(id);
      }
    },
  };
}

// Takes what was sent out of a draft's fields, and leaves whatever has been typed since.
// A field with a `baseName` is merged by the server, so what was sent becomes its base.
function release(fields, sent) {
  for (const [name, { value: was }] of Object.entries(sent)) {
    const field = fields[name];
    if (!field) continue;
    if (`${field.value}`.trim() === `${was}`.trim()) delete fields[name];
    else if (field.baseName) field.base = was;
    else if (field.prose && !field.base && field.value.startsWith(was)) field.value = field.value.slice(was.length).trimStart();
  }
  return fields;
}
