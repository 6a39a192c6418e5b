// The log keeps to its window of entries, and stays at its end unless its reader has scrolled away.
// Then it says how much is new. It can hide talk or rolls.
// It starts with its last few entries, and fetches the rest of its window as its reader scrolls up.
// It tells the page through events on `document`: table:entry for each that arrives live, and table:earlier for those fetched.
{
  const NEAR_END = 60; // pixels

  const log = byId("log");
  const entries = byId("entries");
  const seqOf = (entry) => Number(entry?.id.slice(1) ?? 0);
  const latest = byId("latest");
  let unread = [];
  let newest = seqOf(entries.lastElementChild);
  let following = true;
  let [knownTop, knownHeight] = [null, null];

  function follow(wanted) {
    following = wanted;
    // Otherwise the browser would scroll to hold some entry still, which cannot be told from a reader's scrolling.
    log.style.overflowAnchor = following ? "none" : "";
    [knownTop, knownHeight] = [log.scrollTop, log.clientHeight];
    showUnread();
    fetchIfWanted();
  }

  // Earlier entries

  let shownSeq = Number(document.querySelector("script[data-seq]").dataset.seq);
  let after = Number(entries.dataset.after); // the log is whole from this entry on
  let [fetching, searching] = [false, false];
  let earliest = 0; // where the server's window starts, which is further on while this page is behind
  const oldest = () => Math.max(shownSeq - Number(entries.dataset.window), 0);
  const lacksEarlier = () => after > Math.max(oldest(), earliest);
  const wantsEarlier = () => searching || (log.clientHeight > 0 && knownTop < (following ? NEAR_END : log.clientHeight * 2));
  const fetchIfWanted = () => playable.then(() => knownTop !== null && wantsEarlier() && fetchEarlier());
  const showLink = () => byId("earlier").toggleAttribute("hidden", entries.firstElementChild?.id === "e1");

  // After a failure, the next scroll, a press on "Earlier entries" or a new connection tries again.
  async function fetchEarlier() {
    if (fetching || !lacksEarlier()) return;
    fetching = true;
    const run = await fetch(`earlier/?up_to=${after}${following && !searching ? "&few" : ""}`).then((response) => response.json()).catch(() => null);
    fetching = false;
    if (!run || !lacksEarlier()) return;
    // A push that overtook these may have edited, deleted or undone one of them.
    if (run.seq < shownSeq) return fetchEarlier();
    const fromEnd = log.scrollHeight - log.scrollTop;
    // A screen reader must not take them for news.
    log.setAttribute("aria-live", "off");
    entries.insertAdjacentHTML("afterbegin", run.entries);
    setTimeout(() => log.removeAttribute("aria-live"), 500);
    [after, earliest] = [run.after, run.seq - Number(entries.dataset.window)];
    showLink();
    document.dispatchEvent(new CustomEvent("table:earlier"));
    log.scrollTop = log.scrollHeight - fromEnd;
    follow(following);
  }

  document.addEventListener("table:connection", ({ detail: state }) => state === "online" && fetchIfWanted());

  byId("earlier").addEventListener("click", (event) => {
    if (!lacksEarlier()) return;
    event.preventDefault();
    fetchEarlier();
  });

  // The browser's own search finds only what is on the page.
  document.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key !== "f" || !(ctrlKey || metaKey)) return;
    searching = true;
    fetchEarlier();
  });

  // New entries

  function mentionsMe(entry) {
    if (!entry.querySelector(".words")) return false;
    const words = (text) => ` ${text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+|\S/gu)?.join(" ") ?? ""} `;
    const characters = Array.from(document.querySelectorAll("#slot-voices .as-character"), (voice) => voice.textContent);
    // A character is usually called by one part of their name.
    const parts = characters.flatMap((name) => words(name).split(" ")).filter((part) => part.length > 2 && part !== "the");
    const written = words(Array.from(entry.querySelectorAll(".words"), (line) => line.textContent).join(" "));
    return [byId("table").dataset.name, ...characters, ...parts].some((name) => written.includes(words(name)));
  }

  const isWhisper = (entry) => entry.querySelector(".by-talk > .tag");

  function showUnread() {
    if (following && latest.hidden) return;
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
    if (following && log.clientHeight !== knownHeight) return goToEnd(); // the browser scrolled it, to fit a new size
    follow(log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END);
  }

  log.addEventListener("scroll", noticeScrolling);

  // Nobody has scrolled since a push that is not yet drawn, and to ask would lay the page out once for each push.
  let drawn = true;
  document.addEventListener("table:before-push", ({ detail: push }) => {
    shownSeq = push.seq;
    if (!drawn) return;
    noticeScrolling();
    drawn = false;
    requestAnimationFrame(() => (drawn = true));
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    while (entries.firstElementChild && seqOf(entries.firstElementChild) <= oldest()) entries.firstElementChild.remove();
    showLink();
    const fresh = [];
    for (let entry = entries.lastElementChild; seqOf(entry) > newest; entry = entry.previousElementSibling) fresh.unshift(entry);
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

  for (const name of ["table:push", "table:earlier"]) document.addEventListener(name, markScene);
  markScene();

  // A layout that is never drawn, as when the message box measures itself, must not give the log more room:
  // that would scroll it back as a reader does.
  new ResizeObserver(([{ contentRect }]) => (log.style.maxHeight = `${contentRect.height}px`)).observe(byId("story"));

  const resizing = new ResizeObserver(() => following && goToEnd());
  resizing.observe(log);
  resizing.observe(entries);
}
