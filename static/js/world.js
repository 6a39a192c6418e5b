// The World's pages: on their own, or fetched into a sheet beside the table, where play goes on.
(() => {
  const byId = (id) => document.getElementById(id);
  const world = byId("world");
  const sheet = byId("world-sheet");
  const home = world.dataset.world;
  const remembered = `world ${home}`;
  const ask = (address, options) => fetch(address, { ...options, headers: { "X-Side-Sheet": "1" } });
  const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;

  // Anywhere

  async function loadBacklinks() {
    const place = world.querySelector("[data-load]");
    const response = place && (await ask(place.dataset.load).catch(() => null));
    if (response?.ok) place.replaceChildren(parsed(await response.text()).querySelector("[data-loaded]"));
  }

  document.addEventListener("click", (event) => {
    const question = event.target.closest("button[name=do][data-confirm]")?.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
    const picture = event.target.closest("[data-enlarge]");
    if (!picture) return;
    event.preventDefault();
    const dialog = document.body.appendChild(parsed('<dialog class="enlarged"><button aria-label="Close the picture"><img></button></dialog>').firstChild);
    Object.assign(dialog.querySelector("img"), { src: picture.href, alt: picture.firstChild.alt });
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  });

  // A draft's key ends in its page's key, or in "new" and the name that its form began with.
  function listDrafts() {
    const list = world.querySelector("[data-drafts]");
    if (!list) return;
    const prefix = list.dataset.drafts;
    const elsewhere = pageDrafts.all().filter(([key]) => key.startsWith(prefix) && key !== world.querySelector("form[data-draft]")?.dataset.draft);
    const links = elsewhere.map(([key, { title }]) => {
      const about = key.slice(prefix.length);
      const path = about.startsWith("new ") ? `new/?${new URLSearchParams({ name: about.slice(4) })}` : `${about}/edit/`;
      return Object.assign(document.createElement("a"), { href: home + path, textContent: title || "A new page" });
    });
    list.lastElementChild.replaceChildren(...links.flatMap((link) => [" · ", link]).slice(1));
    list.hidden = !links.length;
  }

  document.addEventListener("page:content", listDrafts);
  listDrafts();

  if (!sheet) {
    document.addEventListener("page:content", loadBacklinks);
    return void loadBacklinks();
  }

  // The sheet

  let address = "";
  let latest = 0; // the number of the request whose answer is wanted
  let opener = null;
  let shown = ""; // the HTML that was last drawn

  function showSheet(wanted) {
    sheet.hidden = !wanted;
    document.body.classList.toggle("with-world", wanted);
  }

  function complain(cause) {
    byId("world-trouble").textContent = byId("world-trouble").dataset[cause] ?? "";
    byId("world-trouble").hidden = !cause;
  }

  // Keeps each fold as the reader left it.
  function redraw(place, content) {
    const nameOf = (fold) => fold.id || fold.firstElementChild.textContent;
    const folds = new Map([...place.querySelectorAll("details")].map((fold) => [nameOf(fold), fold.open]));
    for (const fold of content.querySelectorAll("details")) fold.open = folds.get(nameOf(fold)) ?? fold.open;
    const label = place.contains(document.activeElement) && document.activeElement.ariaLabel;
    place.replaceChildren(content);
    if (label) [...place.querySelectorAll("button")].find((button) => button.ariaLabel === label)?.focus();
  }

  const isBeingWritten = () => world.querySelector("form[data-draft]") || [...world.querySelectorAll("input:not([type=hidden])")].some((field) => field === document.activeElement || (field.type !== "checkbox" && field.value !== field.defaultValue));

  // False if its writer has typed on since. Their form then stays, as an edit of the page that was saved.
  function confirmSaved(id, content, pageAddress) {
    const form = world.querySelector("form[data-draft]");
    const key = content.querySelector("[data-draft-of]")?.dataset.draftOf;
    if (!key) return true;
    pageDrafts.saved(id, key);
    if (form?.dataset.draft !== key || !form.matches("[data-edited]")) return true;
    form.action = address = `${pageAddress}edit/`;
    form.elements.about.value = key.split(" ").at(-1);
    form.querySelector("label:has([name=hidden])")?.remove();
    form.before(...content.querySelectorAll(".notice[role]"));
    sessionStorage.setItem(remembered, address);
    complain("");
    return false;
  }

  async function open(to, { body, quietly, changed } = {}) {
    const number = ++latest;
    if (!quietly) {
      showSheet(true);
      sheet.setAttribute("aria-busy", "true");
    }
    try {
      const response = await ask(to, body && { method: "POST", body });
      const html = await response.text();
      const content = parsed(html);
      if (response.redirected && body?.get("draft") && !confirmSaved(body.get("draft"), content, response.url)) return;
      if (number !== latest || (quietly && isBeingWritten())) return;
      if (!response.ok && quietly) return response.status === 404 && open(home, { quietly });
      if (!response.ok) return complain({ 404: "gone", 413: "large" }[response.status] ?? "refused");
      complain("");
      const was = shown;
      shown = html.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
      if (quietly && shown === was && !changed) return;
      // What the server said of a save must outlast the push that the save caused.
      if (quietly && response.url === address) content.querySelector("[data-drafts]")?.after(...world.querySelectorAll(":scope > .notice[role]"));
      const moved = response.url !== address;
      if (!body || response.redirected) sessionStorage.setItem(remembered, (address = response.url));
      if (moved) world.replaceChildren(content);
      else redraw(world, content);
      document.dispatchEvent(new Event("page:content"));
      if (!quietly && (moved || world.querySelector(".notice[role]"))) {
        sheet.scrollTop = 0;
        world.querySelector("h2").focus({ preventScroll: true });
      }
      loadBacklinks();
      if (body) showOnTable();
    } catch {
      if (!quietly) complain("offline");
    } finally {
      if (number === latest) sheet.removeAttribute("aria-busy");
    }
  }

  function close() {
    showSheet(false);
    sessionStorage.removeItem(remembered);
    opener?.focus();
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest("#close-world")) return close();
    // On a phone the sheet would cover the menu.
    if (event.target.closest("#to-side")) showSheet(false);
    const link = event.target.closest("a[href]:not([download], [data-enlarge])");
    if (!link?.href.startsWith(location.origin + home) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!sheet.contains(link)) opener = link;
    if (!link.closest("#rail")) open(link.href);
    else if (!sheet.hidden) close();
    else if (world.querySelector("form[data-draft]")) showSheet(true);
    else open(link.href);
  });

  sheet.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.stopPropagation();
    close();
  });

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.closest("#world, #on-table")) return;
    event.preventDefault();
    const body = new FormData(form, event.submitter);
    if (form.method === "get") return open(`${form.action}?${new URLSearchParams(body)}`);
    if (sheet.contains(form)) return open(form.action, { body }).finally(() => form.dispatchEvent(new Event("form:ended")));
    const response = await ask(form.action, { method: "POST", body }).catch(() => null);
    const refusal = response?.ok && parsed(await response.text()).querySelector(".notice.bad")?.textContent;
    byId("refusal").textContent = response?.ok ? (refusal ?? "") : byId("world-trouble").dataset[response ? "refused" : "offline"];
    showOnTable();
  });

  // What the socket says has changed

  const changes = () => byId("slot-world").querySelector("[data-changes]").dataset.changes;
  let drawn = changes();
  let latestOnTable = 0;

  async function showOnTable() {
    const number = ++latestOnTable;
    const response = await ask(`${home}on-table/`).catch(() => null);
    const content = response?.ok && parsed(await response.text());
    if (number !== latestOnTable) return;
    if (!content) return void (drawn = "");
    const [had, has] = [byId("on-table"), content].map((place) => place.querySelector(".shown")?.id);
    redraw(byId("on-table"), content);
    if (has && has !== had && (number > 1 || "news" in world.dataset)) byId(has).scrollIntoView({ block: "nearest" });
  }

  function refresh({ changed } = {}) {
    if (!sheet.hidden && !sheet.hasAttribute("aria-busy") && !isBeingWritten()) open(address, { quietly: true, changed });
  }

  // Another GM's secret change sends nothing to the table.
  if (byId("composer").hasAttribute("data-gm")) setInterval(() => document.hidden || refresh(), 20_000);

  let paused = Boolean(byId("resume"));

  document.addEventListener("table:push", () => {
    // On a phone the sheet would cover the news that someone has paused the table.
    if (!paused && byId("resume") && sheet.offsetWidth === innerWidth) showSheet(false);
    paused = Boolean(byId("resume"));
    if (drawn === changes()) return;
    drawn = changes();
    showOnTable();
    refresh({ changed: true });
    document.dispatchEvent(new Event("world:changed"));
  });

  if (!drawn.startsWith("0 ") || byId("composer").hasAttribute("data-gm")) showOnTable();
  else latestOnTable = 1;
  if (sessionStorage.getItem(remembered)) open(sessionStorage.getItem(remembered));
})();
