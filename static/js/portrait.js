// Choosing a portrait sends it.
"use strict";
document.getElementById("portrait")?.addEventListener("change", ({ target }) => {
  if (!target.files.length) return;
  document.getElementById("portrait-status").textContent = "Sending…";
  target.form.requestSubmit();
});
