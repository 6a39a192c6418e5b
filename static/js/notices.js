// The switch for Web Push. A browser has one subscription for the whole site, and each table is told of it or not.
{
  const form = document.getElementById("push");
  const [button, status] = [form.querySelector("button"), form.querySelector("[role=status]")];
  const choice = `notices ${form.action}`;
  const isOn = () => localStorage.getItem(choice) !== null;

  function obstacle() {
    if (!isSecureContext) return "Browsers allow notices only on https, and this table is on plain http.";
    if (navigator.standalone === false) return "On an iPhone or iPad, choose Share, then Add to Home Screen, and turn notices on there.";
    if (!("PushManager" in window && "serviceWorker" in navigator)) return "This browser cannot show notices. A private window, or a chat app’s own browser, often cannot.";
    return Notification.permission === "denied" ? "Notices are blocked for this site in your browser’s settings." : "";
  }

  function show(problem = "") {
    button.textContent = isOn() ? "Turn off notices" : "Turn on notices";
    button.hidden = Boolean(obstacle()) && !isOn();
    status.textContent = obstacle() || problem || (isOn() ? "Notices are on for this device." : "");
  }

  async function subscription(applicationServerKey) {
    await navigator.serviceWorker.register(form.dataset.worker);
    const { pushManager } = await navigator.serviceWorker.ready;
    const subscribe = () => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
    const { endpoint, keys } = (await subscribe().catch(async (error) => {
      // It has one under another key, from before the server's secret key changed.
      if (error.name !== "InvalidStateError") throw error;
      await (await pushManager.getSubscription())?.unsubscribe();
      return subscribe();
    })).toJSON();
    return { endpoint, ...keys };
  }

  async function turn(on) {
    const body = new FormData(form);
    try {
      let response = await fetch(form.action);
      if (on && response.ok) for (const [name, value] of Object.entries(await subscription(await response.text()))) body.set(name, value);
      if (!on || response.ok) response = await fetch(form.action, { method: "POST", body });
      if (!response.ok) return show(response.status === 400 ? await response.text() : "That was not saved. Reload the page and try again.");
    } catch {
      return show("This browser could not reach its push service or the table. Try again later.");
    }
    if (on) localStorage.setItem(choice, "");
    else localStorage.removeItem(choice);
    show();
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isOn()) turn(false);
    else if ((await Notification.requestPermission()) === "granted") turn(true);
    else show();
  });

  show();
  // Push services replace their addresses, and signing in starts a new session.
  if (isOn() && !obstacle()) turn(true);
}
