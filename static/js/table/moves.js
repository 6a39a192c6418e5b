// Forms become moves. A move is kept on this device until it is answered, and keeps its id, so it is made once however often it is sent.
// A form waits for its answer, except a <form data-composer>, which is emptied at once for the next message.
const moves = (() => {
  const PROMPT_ANSWER = 600; // milliseconds; a move that is answered sooner is never listed as pending
  const TIME_TO_READ = 4000;
  const MOMENT_PASSED = 3600_000; // after this, a press that carries no writing would only surprise the table

  const stored = seatStorage("move", (id) => {
    if (!stored.get(id)) tableSocket.forget(id);
    show();
  });
  const inOrder = () => stored.entries().sort(([, one], [, other]) => one.at - other.at);
  const isPending = (formId) => stored.entries().some(([, { form, composer }]) => form === formId && !composer);
  const justSent = new Set();
  const handedOver = new Set(); // to the socket, which repeats each until it is answered

  // Sending

  function send(form, move, label) {
    // Plain-http pages have no `crypto.randomUUID`.
    const id = Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");
    const fields = drafts.sentWith(form, move);
    const composer = byId(form)?.matches("[data-composer]");
    for (const { baseName, base } of Object.values(fields)) if (baseName in move) move[baseName] = base;
    const at = Math.max(Date.now(), ...stored.entries().map(([, earlier]) => earlier.at + 1));
    refuse("");
    stored.put(id, { form, move, label, fields, composer, at });
    if (composer) drafts.release(form, fields);
    justSent.add(id);
    setTimeout(() => justSent.delete(id) && stored.get(id) && show(), PROMPT_ANSWER);
    sendAll();
    show();
  }

  function sendAll() {
    for (const [id, { move }] of inOrder()) {
      if (!handedOver.has(id)) tableSocket.send(id, move);
      handedOver.add(id);
    }
  }

  function show() {
    for (const form of document.querySelectorAll("form[data-move]")) {
      if (isPending(form.id)) form.setAttribute("aria-busy", "true");
      else form.removeAttribute("aria-busy");
    }
    const lines = inOrder().filter(([id]) => !justSent.has(id)).map(([, { label, fields, composer }]) => {
      const textContent = [composer ? "" : label, drafts.writingIn(fields)].filter(Boolean).join(": ");
      return Object.assign(document.createElement("p"), { textContent });
    });
    byId("pending").replaceChildren(...lines);
    drafts.show();
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-move]")) return;
    event.preventDefault();
    const button = event.submitter ?? form.querySelector("button[name=move]");
    drafts.show(); // for a press that was made before the scripts arrived
    if (form.matches("[data-composer]") ? !form.elements.text.value.trim() : isPending(form.id)) return;
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    send(form.id, drafts.moveOf(form, button), button.firstChild.textContent.trim());
  });

  document.addEventListener("table:answer", ({ detail: { id, refusal } }) => {
    if (!stored.get(id)) return;
    const { form, fields, composer } = stored.get(id);
    if (composer && refusal) drafts.giveBack(form, fields);
    if (!composer && !refusal) drafts.release(form, fields);
    stored.put(id);
    show();
    if (refusal) refuse(refusal, form);
    else document.dispatchEvent(new CustomEvent("table:saved", { detail: form }));
  });

  document.addEventListener("table:push", ({ detail: push }) => {
    if (!push.content) sendAll(); // what a tab that has since closed left unanswered
    else if (stored.entries().length) show();
  });

  // A refusal stays until it has been on show long enough to read, and what it was about has changed.

  let refusalWatch;

  function situationOf(form) {
    const buttons = document.querySelectorAll(`:is(#slot-move, #slot-banner, #${CSS.escape(form)}) button[name=move]`);
    return [drafts.has(form), document.querySelector("[aria-current=step]")?.textContent, ...Array.from(buttons, ({ value }) => value)].join();
  }

  function refuse(refusal, form) {
    byId("refusal").textContent = refusal;
    clearInterval(refusalWatch);
    if (!refusal) return;
    const situation = situationOf(form);
    refusalWatch = setInterval(() => situationOf(form) === situation || refuse(""), TIME_TO_READ);
  }

  byId("refusal").addEventListener("click", () => refuse(""));

  return {
    send,
    refuse,
    isPending,
    start() {
      const late = inOrder().filter(([, { at, fields }]) => Date.now() - at > MOMENT_PASSED && !drafts.writingIn(fields));
      for (const [id] of late) stored.put(id);
      const labels = late.map(([, { label }]) => `“${label}”`).join(", ");
      if (labels) refuse(`You pressed ${labels} over an hour ago and had no answer. If it is not in the log, press it again.`, late[0][1].form);
      sendAll();
      show();
    },
  };
})();
