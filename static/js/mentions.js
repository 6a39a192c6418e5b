// Typing "@" in any writing suggests pages and characters. At the table, mentions are linked once they are shown.
(() => {
  const home = document.getElementById("world").dataset.world;
  const TYPING_PAUSE_MS = 80;
  const NAMES_A_REQUEST = 20;
  const UNFINISHED = /(?<![\p{L}\p{N}_@/])@(?:\[([^[\]\n]{0,60})|((?:[^\s@[\],;:!?][^\n@[\],;:!?]{0,40})?))$/u;
  const names = (query) => fetch(`${home}names/?${new URLSearchParams(query)}`).then((response) => response.json());
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // Suggesting

  const list = document.body.appendChild(element("ul", { id: "suggestions", role: "listbox", ariaLabel: "Pages and characters", popover: "manual" }));
  let field = null;
  let options = [];
  let chosen = -1;
  let timer;

  // The span of the field that a suggestion would replace, and the name typed so far.
  function unfinished(input) {
    if (input.matches("[data-page-name]")) return { start: 0, end: input.value.length, typed: input.value };
    if (!input.matches("textarea:not([readonly])") || /^\/w(hisper)? +\S*$/i.test(input.value)) return null;
    const match = UNFINISHED.exec(input.value.slice(0, input.selectionStart));
    return match && { start: match.index, end: input.selectionStart, typed: match[1] ?? match[2] };
  }

  const isSecret = ({ name, form, value }) => name === "secret" || form?.matches("[data-hidden], :has([name=hidden]:checked)") || /^\/(w|whisper|secret) /i.test(value);

  function dismiss() {
    clearTimeout(timer);
    field?.removeAttribute("aria-activedescendant");
    list.togglePopover(false);
    [field, options] = [null, []];
  }

  function choose(place) {
    chosen = place;
    for (const [index, item] of [...list.children].entries()) item.ariaSelected = index === chosen;
    if (chosen < 0) return field.removeAttribute("aria-activedescendant");
    field.setAttribute("aria-activedescendant", list.children[chosen].id);
    list.children[chosen].scrollIntoView({ block: "nearest" });
  }

  async function suggest(input) {
    const { typed } = unfinished(input) ?? {};
    const answer = typed === undefined ? null : await names({ q: typed }).catch(() => null);
    if (document.activeElement !== input || unfinished(input)?.typed !== typed) return;
    if (!answer) return dismiss();
    const bare = input.matches("[data-page-name]");
    const found = answer.found.filter(({ kind }) => !bare || !["character", "seat"].includes(kind));
    options = found.map(({ name, kind, hidden }) => ({ name, note: hidden ? `hidden ${kind}` : kind }));
    const hidden = answer.gm && isSecret(input);
    // After a few words, the writer has gone on with the sentence.
    for (const kind of answer.new && !bare && typed.split(" ").length <= 3 ? ["person", "place"] : []) {
      const page = { name: answer.new, kind, csrfmiddlewaretoken: answer.token, ...(hidden ? { hidden: "on" } : { shared: "on" }) };
      options.push({ name: answer.new, note: `new ${kind}, ${hidden ? "hidden" : "for everyone"}`, page });
    }
    if (!options.length) return dismiss();
    field = input;
    field.setAttribute("aria-controls", list.id);
    list.replaceChildren(...options.map(({ name, note }, index) => {
      const item = element("li", { id: `suggestion-${index}`, role: "option" });
      item.append(element("bdi", { textContent: name }), element("small", { textContent: note }));
      return item;
    }));
    const { left, top, bottom, width } = field.getBoundingClientRect();
    const above = top > innerHeight - bottom;
    Object.assign(list.style, { left: `${left}px`, width: `${width}px`, top: above ? "auto" : `${bottom + 4}px`, bottom: above ? `${innerHeight - top + 4}px` : "auto" });
    list.togglePopover(true);
    choose(found.length ? 0 : -1); // Enter never makes a page unasked.
  }

  async function take({ name, page }) {
    const input = field;
    const span = unfinished(input);
    dismiss();
    if (!span) return;
    input.setRangeText(input.matches("[data-page-name]") ? name : `@[${name}]`, span.start, span.end, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
    if (page) await fetch(`${home}new/`, { method: "POST", body: new URLSearchParams(page) });
  }

  document.addEventListener("input", ({ target, isTrusted }) => {
    clearTimeout(timer);
    if (isTrusted && unfinished(target)) timer = setTimeout(suggest, TYPING_PAUSE_MS, target);
    else if (field) dismiss();
  });

  addEventListener("keydown", (event) => {
    if (event.target !== field || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) choose((Math.max(chosen, -step) + step + options.length) % options.length);
    else if (["Enter", "Tab"].includes(event.key) && chosen >= 0 && !event.shiftKey) take(options[chosen]);
    else if (event.key === "Escape") dismiss();
    else return void (event.key === "Enter" && dismiss());
    event.preventDefault();
    event.stopPropagation();
  }, true);

  // At the table, typing "@" is what fetches this script.
  if (unfinished(document.activeElement)) suggest(document.activeElement);

  document.addEventListener("focusout", () => field && dismiss());
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the field
  list.addEventListener("click", ({ target }) => target.closest("li") && take(options[[...list.children].indexOf(target.closest("li"))]));

  // Linking. Pushed HTML is shared between seats, so each page asks what a name means to its own reader.

  const known = new Map(); // by name: a promise of its page or character, if it has one

  function link() {
    const mentions = [...document.querySelectorAll("[data-mention]")];
    const unknown = [...new Set(mentions.map(({ dataset }) => dataset.mention))].filter((name) => !known.has(name));
    while (unknown.length) {
      const batch = unknown.splice(0, NAMES_A_REQUEST);
      const answer = names(batch.map((name) => ["name", name])).catch(() => ({}));
      for (const name of batch) known.set(name, answer.then((found) => Object.hasOwn(found, name) && found[name]));
    }
    for (const mention of mentions) {
      known.get(mention.dataset.mention).then((target) => {
        const drawn = mention.querySelector("a");
        if (!target) drawn?.replaceWith(mention.dataset.mention);
        else if (drawn?.textContent !== target.name || drawn.getAttribute("href") !== target.address || drawn.matches(".hidden") !== target.hidden) {
          mention.replaceChildren(element("a", { className: `mention${target.hidden ? " hidden" : ""}`, href: target.address, textContent: target.name }));
        }
      });
    }
  }

  document.addEventListener("table:push", ({ detail: push }) => push.content && link());
  document.addEventListener("table:earlier", () => link());
  document.addEventListener("world:changed", () => {
    known.clear();
    link();
  });
  link();
})();
