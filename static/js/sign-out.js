// Signing out leaves nothing on a shared computer: drafts and unanswered moves can hold whispers and a GM's secrets.
"use strict";
document.addEventListener("submit", (event) => {
  if (event.target.id !== "sign-out") return;
  // As page-drafts.js, table/moves.js and table/drafts.js store them. A table's draft may hold only a choice.
  const isUnsent = ([key, record]) => /^(page draft|move) /.test(key) || (key.startsWith("draft ") && record.includes('"prose":true'));
  const question = "This browser holds writing or moves that are not saved yet. Discard them and sign out?";
  if (Object.entries(localStorage).some(isUnsent) && !confirm(question)) return event.preventDefault();
  localStorage.clear();
  sessionStorage.clear();
});
