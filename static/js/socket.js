// Keeps the table's socket alive, and sends each move until the server has answered it.
// It tells the page through events on `document`: table:answer, table:before-push, table:push and table:connection.
const tableSocket = (() => {
  const SILENCE = 40000; // the server sends a frame every 15 seconds
  const PATIENCE = 6000; // for an answer, or for a socket to open
  const [TOO_LONG, NO_DATABASE, RELOAD, NO_SEAT, REPLACED] = [1009, 1013, 4001, 4003, 4008];

  // Moves outlive the reload that an upgrade brings. Each keeps its id, so one that was saved is not made again.
  const kept = `unanswered ${location.pathname}`;
  const unanswered = new Map(JSON.parse(sessionStorage.getItem(kept)));
  sessionStorage.removeItem(kept);
  let connection = null;
  let state = "connecting";
  let seq = null;
  let drawer = "";
  let failures = 0;
  let suspicions = 0;
  let watchdog = 0;
  let overdue = Infinity;

  const table = () => document.getElementById("table");
  const tell = (name, detail) => document.dispatchEvent(new CustomEvent(`table:${name}`, { detail }));
  const isOpen = () => connection?.socket?.readyState === WebSocket.OPEN;

  function become(next) {
    if (state === next) return;
    state = document.body.dataset.connection = next;
    tell("connection", next);
  }

  function resumeFromHere() {
    seq ??= Number(table().dataset.seq);
    const url = new URL(connection.url);
    url.search = new URLSearchParams({ seq, drawer, v: table().dataset.version });
    connection.url = url.href;
  }

  function expectFrame(within) {
    if (performance.now() + within >= overdue) return;
    overdue = performance.now() + within;
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, within);
  }

  // A dead connection never finishes a closing handshake, so htmx is told that it has closed, and then hears no more.
  function giveUp() {
    connection.socket.dispatchEvent(new CloseEvent("close", { code: 1006 }));
    connection.abortController.abort();
    connection.socket.close();
  }

  function expectNothing() {
    overdue = Infinity;
    clearTimeout(watchdog);
  }

  function transmit(request) {
    if (!isOpen()) return;
    connection.socket.send(JSON.stringify(request));
    expectFrame(PATIENCE);
  }

  function reloadOnce() {
    const last = Number(sessionStorage.getItem("reloaded"));
    sessionStorage.setItem("reloaded", Date.now());
    // Two workers of different releases could otherwise send a page round and round.
    setTimeout(() => {
      sessionStorage.setItem(kept, JSON.stringify([...unanswered]));
      location.reload();
    }, Math.abs(Date.now() - last) < 5000 ? 5000 : 0);
  }

  // The page loads but its socket does not: something between the two drops websockets.
  // Once is not enough, since that is also how a server looks in the moment that it comes back.
  async function diagnose() {
    const asked = failures;
    const reachable = await fetch("/healthz").then((response) => response.ok, () => false);
    if (failures !== asked) return;
    suspicions = reachable ? suspicions + 1 : 0;
    become(suspicions > 1 ? "blocked" : "offline");
  }

  document.addEventListener("htmx:ws:before:connection", (event) => {
    connection = event.detail.connection;
    resumeFromHere();
    expectNothing();
    expectFrame(PATIENCE + connection.config.reconnectMaxDelay * 2);
  });

  document.addEventListener("htmx:ws:after:connection", () => {
    if (new URL(connection.socket.url).searchParams.get("drawer") !== drawer) transmit({ open: drawer });
    for (const [id, move] of unanswered) transmit({ id, move });
  });

  document.addEventListener("htmx:ws:before:message:incoming", ({ detail: { message } }) => {
    const end = message.data.indexOf("\n");
    const push = (message.push = { ...JSON.parse(message.data.slice(0, end)), content: message.data.slice(end + 1) });
    message.data = push.content;
    seq = push.seq;
    failures = suspicions = 0;
    resumeFromHere();
    if (push.answer) {
      // A frame that the server could not read is answered without an id. Answers come in order.
      push.answer.id ||= unanswered.keys().next().value;
      if (unanswered.delete(push.answer.id)) tell("answer", push.answer);
    }
    expectNothing();
    expectFrame(unanswered.size ? PATIENCE : SILENCE);
    tell("before-push", push);
  });

  document.addEventListener("htmx:ws:after:message:incoming", ({ detail: { message } }) => {
    tell("push", { ...message.push, live: state === "online" || state === "unsaved" });
    document.body.toggleAttribute("data-pending", unanswered.size > 0);
    if (isOpen()) become(message.push.unsaved ? "unsaved" : "online");
  });

  document.addEventListener("htmx:ws:close", ({ detail: { code } }) => {
    expectNothing();
    if (code === TOO_LONG) {
      const length = (id) => JSON.stringify(unanswered.get(id)).length;
      const [id] = [...unanswered.keys()].sort((one, other) => length(other) - length(one));
      if (unanswered.delete(id)) tell("answer", { id, refusal: "That is too long to send. Shorten it and try again." });
    }
    // htmx forgets its failures when a socket opens, but one that opens only to close is no success.
    connection.attempt = failures++;
    if (code === NO_DATABASE) return become(unanswered.size ? "unsaved" : "database");
    if (code === REPLACED) return become("replaced");
    if (state !== "blocked") become("offline");
    if (code === NO_SEAT) unanswered.clear();
    if (code === RELOAD || code === NO_SEAT) reloadOnce();
    else if (failures > 1) diagnose();
  });

  // A phone that has slept may hold a socket that is long dead.
  document.addEventListener("visibilitychange", () => document.hidden || transmit({}));
  addEventListener("online", () => transmit({}));
  addEventListener("offline", () => transmit({}));
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  return {
    send(move) {
      // Plain-http pages have no `crypto.randomUUID`.
      const id = Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");
      unanswered.set(id, move);
      document.body.toggleAttribute("data-pending", true);
      transmit({ id, move });
      return id;
    },
    openDrawer(key) {
      drawer = key;
      if (connection) resumeFromHere();
      transmit({ open: key });
    },
  };
})();
