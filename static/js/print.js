"use strict";
document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());
