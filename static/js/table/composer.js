// The message box, and the buttons and form that edit, refile, delete and narrate what is in the log.
(() => {
  const { me, gm } = byId("composer").dataset;
  const isGm = gm !== undefined;
  const [chat, editor, entries] = ["chat", "editor", "entries"].map(byId);
  const onScreenKeys = matchMedia("(pointer: coarse)");
  const VOICE_COMMANDS = { "/ooc": ".as-talk", "/narrate": ".as-narrator", "/ic": ".as-character, .as-npc", "/me": ".as-character, .as-npc" };

  // Typing

  function grow() {
    for (const box of byId("composer").querySelectorAll("textarea")) {
      if ((box.dataset.fitted ?? "") === box.value || !box.offsetParent) continue;
      box.dataset.fitted = box.value;
      box.style.height = "";
      if (box.value) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
    }
  }

  for (const name of ["input", "focusin", "table:drafts"]) document.addEventListener(name, grow);

  byId("composer").addEventListener("keydown", (event) => {
    const { key, target, isComposing, keyCode } = event;
    if (key === "Escape" && !isComposing && keyCode !== 229 && editor.contains(target)) target.form.reset();
    if (entersMessage(event)) target.form.requestSubmit();
  });

  // A voice's command with nothing after it chooses that voice.
  chat.addEventListener("submit", (event) => {
    const { text } = chat.elements;
    const command = text.value.trim().toLowerCase();
    const label = Object.hasOwn(VOICE_COMMANDS, command) && chat.querySelector(VOICE_COMMANDS[command]);
    if (!label) return;
    event.preventDefault();
    event.stopPropagation();
    text.value = "";
    text.dispatchEvent(new Event("input", { bubbles: true }));
    label.querySelector("input").click();
  });

  // Pressing Send or a voice leaves the caret in the box, and so a phone's keyboard open.
  chat.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
  chat.addEventListener("click", ({ target, detail: byPointer }) => {
    if (!byPointer || target.name !== "voice") return;
    const { npc, text } = chat.elements;
    (target.value === "npc" && !npc.value ? npc : text).focus();
  });

  // Only people whom the table knows: a GM's screen may be shared, and a name that is chosen is said aloud.
  async function suggestNpcs({ target }) {
    if (target.name !== "npc") return;
    const q = target.value;
    const answer = await fetch(`world/names/?${new URLSearchParams({ q, kind: "person", as: "player" })}`).then((response) => response.json()).catch(() => null);
    if (answer && q === target.value) byId("npcs").replaceChildren(...answer.found.map(({ name }) => new Option("", name)));
  }

  for (const name of ["focusin", "input"]) chat.addEventListener(name, suggestNpcs);

  // The buttons in the log

  function addTools(place, names) {
    if (!names.length || place.querySelector(":scope > .word-tools")) return;
    const tools = byId("word-tools").content.firstElementChild.cloneNode(true);
    for (const button of [...tools.children]) if (!names.includes(button.dataset.tool)) button.remove();
    place.prepend(tools);
  }

  function showTools() {
    for (const line of entries.querySelectorAll(isGm ? "[data-words]" : `[data-by="${me}"]`)) {
      addTools(line, line.dataset.by === me ? ["edit", "delete"] : "refilable" in line.dataset ? ["refile", "delete"] : ["delete"]);
    }
    for (const entry of entries.querySelectorAll(isGm ? "[data-move-by]" : `[data-move-by="${me}"]`)) addTools(entry, ["narrate"]);
  }

  entries.addEventListener("click", ({ target }) => {
    const tool = target.closest("[data-tool]")?.dataset.tool;
    if (!tool) return;
    const path = tool === "narrate" ? target.closest("li").id.slice(1) : target.closest("[data-words]").dataset.words;
    if (tool !== "delete") return openEditor(path);
    if (!confirm("Delete these words for everyone? They cannot be brought back.")) return;
    const [seq, event, field] = path.split("/");
    moves.send(`delete-${seq}-${event}-${field}`, { move: "delete_words", seq, event, field }, "Delete");
    byId("log").focus({ preventScroll: true });
  });

  // The editor

  async function openEditor(path) {
    const response = await fetch(`words/${path}/?bare`).catch(() => null);
    if (!response?.ok) return moves.refuse(response?.status === 404 ? "Those words have been deleted." : "That could not be opened. Check your connection, and try again.");
    editor.innerHTML = await response.text();
    drafts.show();
    const field = editor.querySelector("textarea, :checked");
    field.focus();
    if (field.matches("textarea")) field.setSelectionRange(field.value.length, field.value.length);
  }

  // Unless something has been typed since it was sent, or its writer chose not to discard it.
  function closeEditor() {
    if (drafts.has(editor.firstElementChild.id)) return;
    const focused = editor.contains(document.activeElement);
    editor.replaceChildren();
    if (focused) byId(onScreenKeys.matches ? "log" : "message").focus({ preventScroll: true });
  }

  document.addEventListener("reset", ({ target }) => editor.contains(target) && closeEditor());
  // Deleting the words that it holds closes it too.
  document.addEventListener("table:saved", ({ detail: form }) => form.replace(/^delete-/, "words-") === editor.firstElementChild?.id && closeEditor());

  // Pushes

  document.addEventListener("table:push", ({ detail: push }) => push.content && showTools());
  document.addEventListener("table:earlier", showTools);

  showTools();
})();
