// The log keeps to its window of entries, and stays at its end unless its reader has scrolled away.
// It tells the page of each entry that arrives live through the event table:entry on `document`.
{
  const NEAR_END = 60; // pixels

  const log = document.getElementById("log");
  const entries = document.getElementById("entries");
  const seqOf = (entry) => Number(entry?.id.slice(1) ?? 0);
  let newest = seqOf(entries.lastElementChild);
  let following = true;
  let knownTop = null;

  function follow(wanted) {
    following = wanted;
    // Otherwise the browser would scroll to hold some entry still, which cannot be told from a reader's scrolling.
    log.style.overflowAnchor = following ? "none" : "";
    knownTop = log.scrollTop;
  }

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
  document.getElementById("latest").addEventListener("click", goToEnd);

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) return;
    const oldest = push.seq - Number(entries.dataset.window);
    while (entries.firstElementChild && seqOf(entries.firstElementChild) <= oldest) entries.firstElementChild.remove();
    const fresh = [...entries.children].filter((entry) => seqOf(entry) > newest);
    newest = push.seq;
    if (push.live) for (const entry of fresh) document.dispatchEvent(new CustomEvent("table:entry", { detail: entry }));
    if (push.answer && fresh.length && !following) goToEnd();
  });

  const resizing = new ResizeObserver(() => following && goToEnd());
  resizing.observe(log);
  resizing.observe(entries);
}
