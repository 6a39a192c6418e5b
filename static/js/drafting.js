// Records that this device keeps for one seat at one table. Each has a key of its own, so tabs cannot overwrite each other's.
// `onChange` is called with a record's id when another tab has changed it.
function seatStorage(kind, onChange) {
  const prefix = `${kind} ${document.querySelector("[data-seat]").dataset.seat} `;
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
        byId("refusal").textContent = "This browser’s storage is full. Send what you write before you leave the page.";
      }
    },
  };
}
