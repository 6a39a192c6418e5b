// What any page may use: copy buttons, the progress of long work, and times in the reader's zone.
"use strict";
{
  const COPIED_FOR_MS = 2000;
  const PROGRESS_EVERY_MS = 500;
  const FILE_KEPT_FOR_MS = 600_000; // while a browser asks where to save it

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

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A link or form with data-progress="what to say first" is followed by a line with a bar.
  // Its address is given an id, under which the server reports how far it has come.
  function showProgress(control, attribute) {
    const id = crypto.getRandomValues(new BigUint64Array(2)).join("");
    const address = new URL(control.getAttribute(attribute) ?? "", location);
    address.searchParams.set("progress", id);
    control.setAttribute(attribute, address);
    const line = make("label", { className: "working hint" });
    line.append(make("progress"), make("span", { role: "status", textContent: control.dataset.progress }));
    if (control.nextElementSibling?.matches(".working")) control.nextElementSibling.remove();
    control.after(line);
    return { line, answered: followProgress(id, ...line.children) };
  }

  async function followProgress(id, bar, words) {
    while (bar.isConnected) {
      await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY_MS));
      const { label, share, finished } = await fetch(`/progress/?id=${id}`).then((answer) => answer.json()).catch(() => ({}));
      if (finished) return;
      if (label) bar.value = share;
      if (label && words.textContent !== `${label}…`) words.textContent = `${label}…`;
    }
  }

  // Saves the file. If a page comes instead, returns the refusal that it shows.
  async function download(address) {
    const response = await fetch(address);
    const [, name] = response.headers.get("Content-Disposition")?.match(/filename(?:="|\*=utf-8'')([^"]+)/) ?? [];
    if (!name) return new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".notice.bad, h1").textContent;
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_FOR_MS);
  }

  // The link is not followed: until its answer came Safari would draw nothing, and Firefox would close a table's socket.
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-progress]");
    if (!link) return;
    event.preventDefault();
    if (link.matches(":has(+ .working > progress)")) return;
    const { line } = showProgress(link, "href");
    const problem = await download(link.href).catch(() => "That could not be downloaded. Check your connection, and try again.");
    if (problem) line.replaceWith(make("p", { className: "working notice bad", role: "alert", textContent: problem }));
    else line.remove();
  });

  document.addEventListener("submit", ({ target }) => {
    if (!target.matches("[data-progress]")) return;
    const { line, answered } = showProgress(target, "action");
    answered.then(() => line.remove());
  });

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
