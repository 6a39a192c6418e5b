// Choosing a portrait sends it.
"use strict";
document.addEventListener("change", ({ target }) => {
  if (target.id !== "portrait" || !target.files.length) return;
  document.getElementById("portrait-status").textContent = "Sending…";
  target.form.requestSubmit();
});
