// What any page may use: copy buttons, the progress of long work, and times in the reader's zone.
"use strict";
{
  const COPIED_FOR_MS = 2000;
  const PROGRESS_EVERY_MS = 500;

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

  // A link or form with data-progress="what to say first" is followed by a bar until the server has answered it.
  // Its address is given an id, under which the server reports how far it has come.
  async function showProgress(control, attribute) {
    const id = crypto.getRandomValues(new BigUint64Array(2)).join("");
    const address = new URL(control.getAttribute(attribute) ?? "", location);
    address.searchParams.set("progress", id);
    control.setAttribute(attribute, address);
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const [line, bar] = [make("label", { className: "working hint" }), make("progress")];
    const words = make("span", { role: "status", textContent: control.dataset.progress });
    line.append(bar, words);
    if (control.nextElementSibling?.matches(".working")) control.nextElementSibling.remove();
    control.after(line);
    while (line.isConnected) {
      await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY_MS));
      const { label, share, finished } = await fetch(`/progress/?id=${id}`).then((answer) => answer.json()).catch(() => ({}));
      if (finished) line.remove();
      if (label) bar.value = share;
      if (label && words.textContent !== `${label}…`) words.textContent = `${label}…`;
    }
  }
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-progress]");
    if (link) showProgress(link, "href");
  });
  document.addEventListener("submit", ({ target }) => target.matches("[data-progress]") && showProgress(target, "action"));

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
