// The log keeps to its window of entries, and stays at its end unless its reader has scrolled away.
// Then it says how much is new. It can hide talk or rolls.
// It tells the page of each entry that arrives live through the event table:entry on `document`.
{
  const NEAR_END = 60; // pixels

  const log = document.getElementById("log");
  const entries = document.getElementById("entries");
  const seqOf = (entry) => Number(entry?.id.slice(1) ?? 0);
  const latest = document.getElementById("latest");
  let unread = [];
  let newest = seqOf(entries.lastElementChild);
  let following = true;
  let knownTop = null;

  function follow(wanted) {
    following = wanted;
    // Otherwise the browser would scroll to hold some entry still, which cannot be told from a reader's scrolling.
    log.style.overflowAnchor = following ? "none" : "";
    knownTop = log.scrollTop;
    showUnread();
  }

  function mentionsMe(entry) {
    const words = (text) => ` ${text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+|\S/gu)?.join(" ") ?? ""} `;
    const characters = Array.from(document.querySelectorAll("#slot-voices .as-character"), (voice) => voice.textContent);
    // A character is usually called by one part of their name.
    const parts = characters.flatMap((name) => words(name).split(" ")).filter((part) => part.length > 2 && part !== "the");
    const written = words(Array.from(entry.querySelectorAll(".words"), (line) => line.textContent).join(" "));
    return [document.getElementById("table").dataset.name, ...characters, ...parts].some((name) => written.includes(words(name)));
  }

  const isWhisper = (entry) => entry.querySelector(".by-talk > .tag");

  function showUnread() {
    latest.hidden = following;
    unread = following ? [] : unread.filter((entry) => entry.offsetParent);
    const marked = unread.some(isWhisper) ? "a whisper" : unread.some((entry) => entry.matches(".for-me")) ? "a mention" : "";
    latest.textContent = unread.length ? `${unread.length} new${marked && `, with ${marked}`}` : "Latest";
    latest.classList.toggle("primary", Boolean(marked));
  }

  // Goes to the first thing that was meant for the reader, and at the next press onwards.
  latest.addEventListener("click", () => {
    const first = unread.findIndex((entry) => entry.matches(".for-me"));
    log.focus({ preventScroll: true });
    if (first < 0) return goToEnd();
    log.scrollTop = unread.splice(0, first + 1).at(-1).offsetTop;
    noticeScrolling();
    showUnread();
  });

  const hidden = seatStorage("hidden", showFilters);
  const filters = document.querySelectorAll("[data-hides]");

  function showFilters() {
    for (const button of filters) {
      const hides = Boolean(hidden.get(button.dataset.hides));
      button.setAttribute("aria-pressed", hides);
      log.classList.toggle(`without-${button.dataset.hides}`, hides);
    }
  }

  for (const button of filters) {
    button.addEventListener("click", () => {
      hidden.put(button.dataset.hides, !hidden.get(button.dataset.hides));
      showFilters();
    });
  }
  showFilters();

  function goToEnd() {
    log.scrollTop = log.scrollHeight;
    follow(true);
  }

  // Only scrolling ends the following. Entries that come, go or change their height never do.
  function noticeScrolling() {
    if (knownTop === null || log.scrollTop === knownTop) return;
    follow(log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END);
  }

  log.addEventListener("scroll", noticeScrolling);
  document.addEventListener("table:before-push", noticeScrolling);

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    const oldest = push.seq - Number(entries.dataset.window);
    while (entries.firstElementChild && seqOf(entries.firstElementChild) <= oldest) entries.firstElementChild.remove();
    const fresh = [...entries.children].filter((entry) => seqOf(entry) > newest);
    newest = push.seq;
    if (push.live) for (const entry of fresh) document.dispatchEvent(new CustomEvent("table:entry", { detail: entry }));
    if (!push.answer) for (const entry of fresh) entry.classList.toggle("for-me", Boolean(isWhisper(entry)) || mentionsMe(entry));
    if (following) return;
    unread.push(...fresh);
    if (push.answer && fresh.length) goToEnd();
    else showUnread();
  });

  // The scene that the board shows is cut to a line here, so that it is not read twice.
  function markScene() {
    const scene = document.querySelector("#slot-board .words")?.textContent;
    const copy = scene && [...entries.querySelectorAll(".by-narrator .words")].findLast((words) => words.textContent === scene);
    for (const words of entries.querySelectorAll(".on-board")) if (words !== copy) words.classList.remove("on-board");
    if (copy) copy.classList.add("on-board");
  }

  document.addEventListener("table:push", markScene);
  markScene();

  const resizing = new ResizeObserver(() => following && goToEnd());
  resizing.observe(log);
  resizing.observe(entries);
}
