// Times in the reader's zone, "New since you left", and telling the server how far this seat has read.
{
  const MINUTE = 60000;
  const GAP = 10 * MINUTE; // between entries, for the later one to show its time
  const LONG_WAIT = 2 * MINUTE;
  const BETWEEN_REPORTS = 20000;
  const BEFORE_ADVICE = MINUTE / 2; // time to look around, and shorter than a first visit

  const asides = byId("asides").dataset;
  const IN_USE = asides.presentFor * 1000; // since the last touch; after that the tab may be forgotten
  const LONG_ABSENCE = asides.longAbsence * 1000;
  const EVENING = asides.eveningShownFor * 1000;

  const entries = () => [...byId("entries").children];
  const timeOf = (entry) => Number(entry?.dataset.at ?? 0) * MINUTE;

  // Times

  const clock = { hour: "numeric", minute: "2-digit" };
  const formats = {};
  const format = (style, time) => {
    const day = style === "time" ? {} : { weekday: "short", day: "numeric", month: "short", year: style === "year" ? "numeric" : undefined };
    return (formats[style] ??= new Intl.DateTimeFormat(undefined, { ...day, ...clock })).format(time);
  };
  const dayOf = (time) => new Date(time).toDateString();
  const dated = (time) => format(new Date(time).getFullYear() === new Date().getFullYear() ? "day" : "year", time);
  const write = (element, text) => element.textContent === text || (element.textContent = text);

  function showTimes() {
    let shown = 0;
    for (const entry of entries()) {
      const time = timeOf(entry);
      if (time - shown < GAP || entry.matches(".without-talk .only-talk, .without-rolls .only-roll")) continue;
      entry.dataset.when ??= dayOf(time) === dayOf(shown) ? format("time", time) : dated(time);
      shown = time;
    }
    for (const form of document.querySelectorAll("[data-evening]")) {
      form.hidden = form.dataset.evening * 1000 + EVENING < Date.now();
      write(form.querySelector("[data-start]"), dated(form.dataset.evening * 1000));
    }
    const since = document.querySelector("[data-since]");
    const began = since ? since.dataset.since * MINUTE || timeOf(entries().at(-1)) : Date.now();
    byId("slot-awaited").classList.toggle("long", Date.now() - began > LONG_WAIT);
    if (since) write(since, `since ${dayOf(began) === dayOf(Date.now()) ? format("time", began) : dated(began)}`);
  }

  // Reading

  let [latest, reported, reportedAt, touchedAt] = [0, 0, -Infinity, Date.now()];

  function report(leaving = false) {
    const inUse = (leaving || !document.hidden) && Date.now() - touchedAt < IN_USE;
    const due = (leaving || Date.now() - reportedAt > BETWEEN_REPORTS) && (latest > reported || touchedAt > reportedAt);
    if (!inUse || !due || document.body.dataset.connection !== "online") return;
    [reported, reportedAt] = [latest, Date.now()];
    tableSocket.tell({ seen: latest });
  }

  function scrollTo(entry) {
    byId("log").scrollTop = entry.offsetTop - 24;
    byId("log").dispatchEvent(new Event("scroll")); // at once, or the log would follow its end again first
  }

  function markNew(seen, away) {
    const withCard = away > LONG_ABSENCE;
    const first = entries().find((entry) => Number(entry.id.slice(1)) > seen);
    if (!first) return;
    byId("new-since")?.remove();
    first.insertAdjacentHTML("afterbegin", '<div id="new-since"><p class="eyebrow">New since you left</p></div>');
    if (withCard) htmx.ajax("GET", `since/?after=${seen}`, { target: "#new-since", swap: "beforeend" });
    // On a phone the story needs the room.
    if (withCard && byId("tuck").offsetParent && byId("tuck").matches("[aria-expanded=true]")) byId("tuck").click();
    // After the log has gone to its end, as it does when it is first laid out.
    requestAnimationFrame(() => requestAnimationFrame(() => scrollTo(first)));
  }

  function touched() {
    if (document.hidden) return report(true);
    touchedAt = Date.now();
    report();
  }

  document.addEventListener("visibilitychange", () => {
    const away = Date.now() - touchedAt;
    if (!document.hidden && reported && away > IN_USE) markNew(reported, away);
    touched();
  });
  for (const name of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(name, touched, { passive: true });
  document.addEventListener("table:connection", () => report());
  document.addEventListener("table:push", ({ detail: push }) => {
    latest = push.seq;
    playable.then(showTimes); // the first date that a page formats costs a slow phone a tenth of a second
    report();
  });
  // The entry that was first may have shown its date only for being first.
  document.addEventListener("table:earlier", () => {
    for (const entry of entries()) delete entry.dataset.when;
    showTimes();
  });
  if (asides.seen) markNew(Number(asides.seen), asides.away * 1000);

  // Cards

  // "Previously" is fetched for each new panel that the server sends for it.
  let recapped;

  function fetchPreviously() {
    const place = byId("slot-previously").firstElementChild;
    if (place) htmx.ajax("GET", "history/previously/", { source: place, target: place, swap: "innerHTML" });
  }

  document.addEventListener("table:push", () => {
    const panel = byId("slot-previously").firstElementChild?.id;
    if (panel !== recapped) playable.then(fetchPreviously);
    recapped = panel;
  });
  // It is fired for every edit and deletion too.
  document.addEventListener("world:changed", () => byId("previously") && fetchPreviously());
  byId("slot-previously").addEventListener("submit", (event) => {
    event.preventDefault();
    htmx.ajax("POST", event.target.action, { source: event.target, target: "#previously", swap: "delete" });
  });

  byId("play").addEventListener("click", (event) => {
    const { target } = event;
    if (target.closest("#advice") && target.matches("a, button")) tableSocket.tell({ advised: true });
    if (target.matches("[data-dismiss]")) target.closest(".aside").remove();
    const entry = byId(`e${target.closest("[data-entry]")?.dataset.entry}`);
    if (!entry) return;
    event.preventDefault();
    scrollTo(entry);
  });
  setTimeout(() => byId("advice")?.removeAttribute("hidden"), BEFORE_ADVICE);
}
