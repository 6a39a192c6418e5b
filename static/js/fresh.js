// A page with no socket asks now and then whether words have been edited or deleted, and if so reads itself again.
// The reader's place, open folds and any form that they have changed stay as they are.
"use strict";
{
  const ASK_EVERY_MS = 10_000;
  const home = location.pathname.split("/").slice(0, 3).join("/");
  const content = (page) => page.querySelector("#world") ?? page.querySelector("main");
  let readAt = performance.timeOrigin;
  let asking = false;

  const isChanged = (field) => field.type !== "hidden" && "defaultValue" in field && field.value !== field.defaultValue;
  const isInUse = (form) => [...form.elements].some(isChanged);
  const nameOf = (form) => `${form.getAttribute("action")} ${[...form.elements].map(({ name }) => name)}`;

  function redraw(old, fresh) {
    const opened = [...old.querySelectorAll("details")].map((fold) => [fold.firstElementChild.textContent, fold.open]);
    for (const fold of fresh.querySelectorAll("details")) {
      const place = opened.findIndex(([title]) => title === fold.firstElementChild.textContent);
      if (place >= 0) fold.open = opened.splice(place, 1)[0][1];
    }
    const focused = document.activeElement;
    for (const form of [...old.querySelectorAll("form")].filter(isInUse)) {
      const twin = [...fresh.querySelectorAll("form")].find((other) => nameOf(other) === nameOf(form));
      if (twin) twin.replaceWith(form);
      else fresh.prepend(form);
    }
    old.replaceChildren(...fresh.childNodes);
    (focused.isConnected ? focused : document.getElementById(focused.id))?.focus({ preventScroll: true });
    document.dispatchEvent(new Event("page:content"));
  }

  async function refresh() {
    const began = Date.now();
    const answer = await fetch(`${home}/stale/?age=${Math.max(Math.ceil((began - readAt) / 1000), 0)}`);
    if (!answer.ok) return;
    if ((await answer.json()).stale) {
      const response = await fetch(location.href);
      if (!response.ok && response.status !== 404) return;
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      document.title = page.title;
      redraw(content(document), content(page));
    }
    readAt = began;
  }

  async function ask() {
    if (asking || document.hidden) return;
    asking = true;
    await refresh().catch(() => {}); // Offline: the next try covers this time too.
    asking = false;
  }

  setInterval(ask, ASK_EVERY_MS);
  document.addEventListener("visibilitychange", ask);
}
