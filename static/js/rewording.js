// On the page that edits words from history, what is typed stays on this device until it is sent or cancelled.
{
  const form = document.querySelector(".rewording");
  const { text } = form.elements;
  const stored = seatStorage("rewording", () => {});
  if (text) {
    text.value = stored.get(location.pathname)?.text ?? text.value;
    text.addEventListener("input", () => stored.put(location.pathname, { text: text.value }));
  }
  form.addEventListener("submit", () => stored.put(location.pathname));
  form.querySelector("a").addEventListener("click", () => stored.put(location.pathname));
}
