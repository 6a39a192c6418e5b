// What the first screen does not need is fetched when it is first wanted. A <template id="files-…"> lists its files.
{
  const fetching = new Map(); // by file: a promise that it has been applied

  const add = (file) => new Promise((resolve, reject) => {
    const element = document.head.appendChild(document.importNode(file));
    element.addEventListener("load", resolve);
    element.addEventListener("error", () => {
      fetching.delete(file);
      element.remove();
      reject();
    });
  });

  // Whether they have arrived. After a failure, the next call tries again.
  async function fetchFiles(name) {
    for (const file of byId(`files-${name}`).content.children) {
      if (!fetching.has(file)) fetching.set(file, add(file));
      if (!(await fetching.get(file).then(() => true, () => false))) return false;
    }
    return true;
  }

  // The World, and mentions

  const home = byId("world").dataset.world;
  const waiting = new AbortController();
  const { signal } = waiting;

  async function fetchWorld() {
    if (await fetchFiles("world")) waiting.abort();
    return signal.aborted;
  }

  const showsWorld = () => document.querySelector("[data-mention], #composer[data-gm], [data-changes]:not([data-changes^='0 '])");

  document.addEventListener("table:push", ({ detail: { live, content } }) => {
    if (live && !/data-(mention|changes)/.test(content)) return; // searching the whole page would slow every move
    if (!showsWorld() && !sessionStorage.getItem(`world ${home}`)) return;
    // A handout that arrives during play is brought into view, unlike one that was there already.
    if (live && !fetching.has(byId("files-world").content.firstElementChild)) byId("world").dataset.news = "";
    playable.then(fetchWorld);
  }, { signal });
  document.addEventListener("table:earlier", () => showsWorld() && fetchWorld(), { signal });
  document.addEventListener("input", ({ target }) => (target.value.includes("@") || target.matches("[data-page-name]")) && fetchWorld(), { signal });
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    if (!link?.href.startsWith(location.origin + home) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (await fetchWorld()) link.click();
    else moves.refuse("The World could not be opened. Check your connection, and try again.");
  }, { signal });

  // Notices

  document.addEventListener("click", ({ target }) => target.closest("[data-item=table]") && fetchFiles("notices"));
  if (localStorage.getItem(`notices ${byId("push").action}`) !== null) fetchFiles("notices");
}
