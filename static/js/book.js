// A long volume opens with its first nights, and the whole of it then takes their place under the reader's eyes.
"use strict";
{
  const opening = document.querySelector(".book");
  const rest = document.getElementById("rest");
  const link = rest.querySelector("a");
  const printButton = document.querySelector("[data-print]");

  function showWaiting(waiting) {
    link.hidden = waiting;
    rest.querySelector(".working").hidden = !waiting;
  }

  function replaceWith(whole) {
    const wanted = document.getElementById(location.hash.slice(1));
    // The cast and the contents grow, which would push down a night that is being read.
    const read = [...opening.querySelectorAll(".leaf[id]")].findLast((leaf) => leaf.getBoundingClientRect().top < innerHeight / 2);
    const top = read?.getBoundingClientRect().top;
    opening.replaceWith(whole);
    document.dispatchEvent(new Event("page:content"));
    if (read) scrollBy({ top: document.getElementById(read.id).getBoundingClientRect().top - top, behavior: "instant" });
    if (!wanted) document.getElementById(location.hash.slice(1))?.scrollIntoView({ behavior: "instant" });
  }

  async function fetchWhole() {
    // From now on a reload reads the whole volume, and so does a redraw after words are deleted.
    history.replaceState(null, "", link.href + location.hash);
    showWaiting(true);
    const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
    const whole = !page.getElementById("rest") && page.querySelector(".book");
    if (!whole) showWaiting(false);
    else if (opening.isConnected) replaceWith(whole);
  }

  const arrived = fetchWhole().catch(() => showWaiting(false));

  printButton.addEventListener("click", async (event) => {
    if (!rest.isConnected) return;
    event.stopPropagation();
    await arrived;
    if (rest.isConnected) link.focus();
    else print();
  });
}
