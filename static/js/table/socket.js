// Keeps the table's socket alive, and sends each move until the server has answered it.
// It is part of the page, so that the socket opens while the page is laid out and its other scripts arrive.
// It tells them through events on `document`: table:before-push, table:answer, table:push and table:connection.
const tableSocket = (() => {
  const SILENCE = 40000; // the server sends a frame every 15 seconds
  const PATIENCE = 6000; // for an answer, and twice this for a socket to open
  const SLOWEST_LINE = 3; // bytes a millisecond
  const [FIRST_RETRY, SLOWEST_RETRY] = [250, 3000];
  const [LOST, TOO_LONG, NO_DATABASE, RELOAD, NO_SEAT, REPLACED] = [1006, 1009, 1013, 4001, 4003, 4008];

  const page = document.currentScript.dataset;
  const unanswered = new Map();
  let socket;
  let state = "connecting";
  let seq = Number(page.seq);
  let stamp = page.stamp; // tells entry `seq` from another of that number, saved after a backup was restored
  let drawer = "";
  let unfolded = [];
  let failures = 0;
  let suspicions = 0;
  let watchdog = 0;
  let overdue = Infinity;
  let downloadedBy = 0; // when a frame that the server has announced will have arrived, on the slowest line

  // What touches the page happens in order, and not before the other scripts have said how to show HTML.
  let showWith;
  const showing = new Promise((resolve) => (showWith = resolve));
  let queue = showing;
  const inTurn = (step) => (queue = queue.then(step).catch(reportError));
  const tell = (name, detail) => document.dispatchEvent(new CustomEvent(`table:${name}`, { detail }));
  const showPending = () => document.body.toggleAttribute("data-pending", unanswered.size > 0);

  function become(next) {
    if (state === next) return;
    state = document.body.dataset.connection = next;
    tell("connection", next);
  }

  function connect() {
    const asked = { drawer, unfolded };
    downloadedBy = 0;
    const query = new URLSearchParams({ seq, stamp, drawer, unfolded: unfolded.join(" "), v: page.version, announce: 1 });
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${page.address}?${query}`);
    socket.onopen = () => {
      if (asked.drawer !== drawer) transmit({ open: drawer });
      if (asked.unfolded !== unfolded) transmit({ unfolded });
      for (const [id, move] of unanswered) transmit({ id, move });
    };
    socket.onmessage = ({ data }) => hear(data);
    socket.onclose = ({ code }) => closed(code);
    expectFrame(PATIENCE * 2);
  }

  function expectFrame(patience) {
    const within = patience + Math.max(downloadedBy - performance.now(), 0) + socket.bufferedAmount / SLOWEST_LINE;
    if (performance.now() + within >= overdue) return;
    overdue = performance.now() + within;
    clearTimeout(watchdog);
    watchdog = setTimeout(giveUp, within);
  }

  function expectNothing() {
    overdue = Infinity;
    clearTimeout(watchdog);
  }

  // A dead connection never finishes a closing handshake, so it is not waited for.
  function giveUp() {
    socket.onmessage = socket.onclose = null;
    socket.close();
    closed(LOST);
  }

  function transmit(request) {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(request));
    expectFrame(PATIENCE);
  }

  function hear(frame) {
    const end = frame.indexOf("\n");
    const push = { ...JSON.parse(frame.slice(0, end)), content: frame.slice(end + 1) };
    downloadedBy = push.coming ? performance.now() + push.coming / SLOWEST_LINE : 0;
    expectNothing();
    if (push.coming) return expectFrame(PATIENCE);
    // A frame that the server could not read is answered without an id. Answers come in order.
    if (push.answer) push.answer.id ||= unanswered.keys().next().value;
    const answered = unanswered.delete(push.answer?.id);
    ({ seq, stamp } = push);
    failures = suspicions = 0;
    expectFrame(unanswered.size ? PATIENCE : SILENCE);
    inTurn(async () => {
      tell("before-push", push);
      if (push.content) await (await showing)(push.content);
      if (answered) tell("answer", push.answer);
      tell("push", { ...push, live: state === "online" || state === "unsaved" });
      showPending();
      become(push.unsaved ? "unsaved" : "online");
    });
  }

  function closed(code) {
    expectNothing();
    if (code === TOO_LONG) refuseTheLongest();
    inTurn(() => {
      if (code === NO_DATABASE) become(unanswered.size ? "unsaved" : "database");
      else if (code === REPLACED) become("replaced");
      else if (state !== "blocked") become("offline");
    });
    if (code === RELOAD || code === NO_SEAT) return inTurn(reloadOnce);
    if (code === REPLACED) return;
    // Spread out, so that a server that comes back is not met by all its seats in one instant.
    setTimeout(connect, Math.min(FIRST_RETRY * 2 ** failures++, SLOWEST_RETRY) * (0.7 + 0.6 * Math.random()));
    if (failures > 1 && code !== NO_DATABASE) diagnose();
  }

  function refuseTheLongest() {
    const length = (id) => JSON.stringify(unanswered.get(id)).length;
    const [id] = [...unanswered.keys()].sort((one, other) => length(other) - length(one));
    const refusal = "That is too long to send. Shorten it and try again.";
    if (unanswered.delete(id)) inTurn(() => tell("answer", { id, refusal }));
  }

  function reloadOnce() {
    const last = Number(sessionStorage.getItem("reloaded"));
    sessionStorage.setItem("reloaded", Date.now());
    // Two workers of different releases could otherwise send a page round and round.
    setTimeout(() => location.reload(), Math.abs(Date.now() - last) < 5000 ? 5000 : 0);
  }

  // The page loads but its socket does not: something between the two drops websockets.
  // Once is not enough, since that is also how a server looks in the moment that it comes back.
  async function diagnose() {
    const asked = failures;
    const reachable = await fetch("/healthz").then((response) => response.ok, () => false);
    if (failures !== asked) return;
    suspicions = reachable ? suspicions + 1 : 0;
    const diagnosis = suspicions > 1 ? "blocked" : "offline";
    inTurn(() => become(diagnosis));
  }

  // A phone that has slept may hold a socket that is long dead.
  document.addEventListener("visibilitychange", () => document.hidden || transmit({}));
  addEventListener("online", () => transmit({}));
  addEventListener("offline", () => transmit({}));
  // A page that is put by for the Back button gives up its seat, and is stale if it returns.
  addEventListener("pagehide", () => socket.close());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  connect();

  return {
    showWith,
    send(id, move) {
      unanswered.set(id, move);
      showPending();
      transmit({ id, move });
    },
    // Another tab has had its answer.
    forget(id) {
      if (unanswered.delete(id)) showPending();
    },
    // For what needs no answer.
    tell: (request) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(request)),
    drawer: () => drawer,
    openDrawer(key) {
      drawer = key;
      transmit({ open: key });
    },
    unfold(keys) {
      if (String(keys) === String(unfolded)) return;
      unfolded = keys;
      transmit({ unfolded });
    },
  };
})();
