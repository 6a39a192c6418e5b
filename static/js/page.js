// What any page may use: copy buttons, the progress of long work, and times in the reader's zone.
"use strict";
{
  const COPIED_FOR_MS = 2000;
  const PROGRESS_EVERY_MS = 500;
  const LOOKS_FOR_A_DOWNLOAD = 20;
  const NO_ANSWER = "The server did not answer. Check your connection, and try again.";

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
  // Neither loads a page: until its answer came Safari would draw nothing, and Firefox would close a table's socket.
  function showProgress(control, attribute) {
    const id = crypto.getRandomValues(new BigUint64Array(2)).join("");
    const address = new URL(control.getAttribute(attribute) ?? "", location);
    address.searchParams.set("progress", id);
    control.setAttribute(attribute, address);
    const [bar, words] = [make("progress"), make("span", { role: "status", textContent: control.dataset.progress })];
    const line = make("label", { className: "working hint" });
    line.append(bar, words);
    if (control.nextElementSibling?.matches(".working")) control.nextElementSibling.remove();
    control.after(line);
    const end = (problem) => line.replaceWith(...(problem ? [make("p", { className: "working notice bad", role: "alert", textContent: problem })] : []));
    return { address, bar, end, follow: (patience) => followProgress(id, bar, words, patience) };
  }

  // Returns the problem that the work ended in, if any. It gives up after so many looks in a row that find nothing.
  async function followProgress(id, bar, words, patience = Infinity) {
    for (let missed = 0; bar.isConnected && missed < patience; ) {
      await new Promise((resolve) => setTimeout(resolve, PROGRESS_EVERY_MS));
      const { label, share, finished, problem } = await fetch(`/progress/?id=${id}`).then((answer) => answer.json()).catch(() => ({}));
      if (finished) return problem;
      missed = label === undefined ? missed + 1 : 0;
      if (label) bar.value = share;
      if (label && words.textContent !== `${label}…`) words.textContent = `${label}…`;
    }
    return NO_ANSWER;
  }

  const isWorking = (control) => control.matches(":has(+ .working > progress)");

  // The browser saves the file as it arrives, and the page never holds it.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-progress]");
    if (!link) return;
    event.preventDefault();
    if (isWorking(link)) return;
    const { address, end, follow } = showProgress(link, "href");
    make("a", { href: address, download: "" }).click();
    follow(LOOKS_FOR_A_DOWNLOAD).then(end);
  });

  function problemShownBy(page) {
    const shown = page?.querySelector(".notice.bad") ? page.querySelectorAll(".notice.bad") : page?.querySelectorAll("h1, h1 + p");
    return [...(shown ?? [])].map(({ textContent }) => textContent).join(". ") || NO_ANSWER;
  }

  function submit(event) {
    const form = event.target;
    if (!form.matches("[data-progress]")) return;
    const sentByTheWorld = form.closest("#world-sheet");
    if (!sentByTheWorld) event.preventDefault();
    if (isWorking(form) && !sentByTheWorld) return;
    const { address, bar, end, follow } = showProgress(form, "action");
    follow();
    if (sentByTheWorld) return form.addEventListener("form:ended", () => end(), { once: true });
    const request = new XMLHttpRequest(); // Fetch does not say how much it has sent.
    request.upload.onprogress = ({ loaded, total }) => (loaded < total ? (bar.value = loaded / total) : bar.removeAttribute("value"));
    request.onloadend = () => {
      const next = request.getResponseHeader("Location");
      end(!next && problemShownBy(request.response));
      if (next) location.assign(next);
    };
    request.open("POST", address);
    request.setRequestHeader("X-Manual-Redirect", "1");
    request.responseType = "document";
    request.send(new FormData(form, event.submitter));
  }

  document.addEventListener("submit", submit, { capture: true }); // before the World's sheet reads the form's address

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
