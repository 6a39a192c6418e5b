// What any page may use: copy buttons, word that a slow form is on its way, and times in the reader's zone.
"use strict";
{
  const COPIED_FOR_MS = 2000;

  // <button data-copy="id of a field">. A plain-http page has no clipboard API, but may still copy a selection.
  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-copy]");
    if (!button) return;
    const field = document.getElementById(button.dataset.copy);
    field.select();
    const copied = navigator.clipboard
      ? await navigator.clipboard.writeText(field.value).then(() => true, () => false)
      : document.execCommand("copy");
    const label = (button.dataset.label ??= button.textContent);
    button.setAttribute("aria-live", "polite");
    button.textContent = copied ? "Copied" : "Copy it by hand";
    setTimeout(() => {
      button.setAttribute("aria-live", "off");
      button.textContent = label;
    }, COPIED_FOR_MS);
  });

  const showSending = (within, sending) => {
    for (const notice of within.querySelectorAll("[data-while-sending]")) notice.hidden = !sending;
  };
  document.addEventListener("submit", ({ target }) => showSending(target, true));
  addEventListener("pageshow", ({ persisted }) => persisted && showSending(document, false));

  // <time datetime> shows a date and a time; data-show="date" shows only the date.
  const STYLES = {
    date: { dateStyle: "medium" },
    evening: { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" },
    both: { dateStyle: "medium", timeStyle: "short" },
  };
  const formats = {};

  const localise = () => {
    for (const time of document.querySelectorAll("time[datetime*=T]")) {
      const show = time.dataset.show ?? "both";
      formats[show] ??= new Intl.DateTimeFormat(undefined, STYLES[show]);
      time.textContent = formats[show].format(new Date(time.dateTime));
    }
  };

  localise();
  document.addEventListener("DOMContentLoaded", localise);
  document.addEventListener("page:content", localise);
}
