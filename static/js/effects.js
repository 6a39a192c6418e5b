// What the table does for the eye and ear. Play works without any of it.
{
  const byId = (id) => document.getElementById(id);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");

  // Motion. The result is on the page from the first frame; a piece only settles into place.

  const MOST_ANIMATED = 12;
  const TUMBLE = { transform: ["translate(-.9em, -.7em) rotate(-230deg) scale(.7)", "rotate(14deg) scale(1.08)", "none"], offset: [0, 0.7] };
  const FLIP = { transform: ["perspective(20em) rotateY(75deg) scale(1.1)", "none"] };

  function animate(pieces) {
    if (stillness.matches || document.hidden) return;
    pieces.slice(0, MOST_ANIMATED).forEach((piece, place) => {
      piece.animate(piece.matches(".die") ? TUMBLE : FLIP, { duration: 360 + place * 30, easing: "ease-out" });
    });
  }

  // Morphing reuses elements, so a new piece is one whose face the panel did not show before.
  function watchPieces(slot) {
    const pieces = () => [...slot.querySelectorAll(".die, .card")];
    const face = (piece) => piece.getAttribute("aria-label");
    let shown = pieces().map(face);
    document.addEventListener("table:push", ({ detail: { live } }) => {
      const unclaimed = shown;
      shown = pieces().map(face);
      const fresh = pieces().filter((piece) => {
        const place = unclaimed.indexOf(face(piece));
        if (place >= 0) unclaimed.splice(place, 1);
        return place < 0;
      });
      if (live) animate(fresh);
    });
  }

  for (const name of ["board", "move", "crew"]) watchPieces(byId(`slot-${name}`));

  // The dock. On a phone the log is off screen, so its newest entry is echoed above the next decision.

  const latest = byId("latest");

  const sentence = (line) => Array.from(line.childNodes, (part) => part.textContent + (part.localName === "b" ? ":" : "")).join("");

  function echo(entry) {
    if (!entry) return;
    latest.dataset.text = Array.from(entry.querySelectorAll("p"), sentence).join(" ");
    const pieces = entry.querySelector(".pieces");
    latest.replaceChildren(...(pieces ? [pieces.cloneNode(true)] : []));
  }

  echo(byId("entries").lastElementChild);
  document.addEventListener("table:push", ({ detail: { live } }) => live || echo(byId("entries").lastElementChild));

  // The decision can be tucked away, to leave room for reading.
  const tuck = byId("tuck");
  const showMove = (shown) => tuck.setAttribute("aria-expanded", shown);
  tuck.addEventListener("click", () => showMove(tuck.getAttribute("aria-expanded") === "false"));
  for (const link of [latest, document.querySelector(".to-menu")]) link.addEventListener("click", () => showMove(false));
  document.querySelector(".skip").addEventListener("click", () => showMove(true));

  // A new decision comes back out, and is read from its title wherever the last one was scrolled to.
  const decision = () => byId("slot-move").firstElementChild?.id;
  let deciding = decision();
  document.addEventListener("table:push", ({ detail: { answer } }) => {
    if (deciding === decision()) return;
    // After my own move, focus says what comes next. After another's, nothing else would tell a screen reader.
    byId("turn").textContent = !answer && byId("slot-move").querySelector("button") ? "It is your turn." : "";
    deciding = decision();
    showMove(true);
    byId("your-move").scrollTop = 0;
  });

  // Scrolling to a focused control stops short of the dock.
  new ResizeObserver(([{ contentRect }]) => {
    // Not a custom property, which every element would inherit and be restyled for on each move.
    for (const scroller of [document.documentElement, document.querySelector(".stage")]) {
      scroller.style.scrollPaddingBottom = `${contentRect.height + 8}px`;
    }
  }).observe(byId("dock"));

  // A phone's keyboard could hide the field. Android shrinks the window for it; an iPhone shrinks only the visual viewport.
  function followKeyboard({ type }) {
    const { height, offsetTop, scale } = visualViewport;
    if (scale > 1.01) return; // pinched, not typing
    const typing = document.activeElement.matches("input, textarea");
    const lifted = typing && innerHeight - height > 1 && byId("dock").contains(document.activeElement);
    byId("dock").style.bottom = lifted ? `${Math.max(0, innerHeight - height - offsetTop)}px` : "";
    byId("dock").style.setProperty("--visible-height", lifted ? `${height}px` : "");
    if (typing && type === "resize") document.activeElement.scrollIntoView({ block: "nearest" });
  }

  for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, followKeyboard);
  byId("dock").addEventListener("focusin", followKeyboard);

  // Sound

  const soundButton = byId("sound");
  const wantsSound = () => soundButton.getAttribute("aria-pressed") === "true";
  let sound;

  async function obeySoundButton() {
    if (wantsSound()) sound ??= await import(soundButton.dataset.module);
    sound?.turn(wantsSound());
  }

  soundButton.addEventListener("click", () => {
    soundButton.setAttribute("aria-pressed", !wantsSound());
    sessionStorage.setItem("sound", wantsSound());
  });
  if (sessionStorage.getItem("sound") === "true") soundButton.setAttribute("aria-pressed", true);
  // Browsers let sound start only after a click, which after a reload may be on anything.
  document.addEventListener("click", obeySoundButton);

  document.addEventListener("table:entry", ({ detail: entry }) => {
    echo(entry);
    animate([...entry.querySelectorAll(".die, .card"), ...latest.querySelectorAll(".die, .card")]);
    sound?.play(entry.querySelectorAll(".die").length, entry.querySelectorAll(".card").length);
  });
}
