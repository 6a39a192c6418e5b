// What the table does for the eye and ear. Play works without any of it.
{
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");

  // Motion. The result is on the page from the first frame; a piece only settles into place.

  const MOST_ANIMATED = 12;
  const SETTLING = { duration: 400, easing: "ease-out" };
  const TUMBLE = ["translate(-.9em, -.7em) rotate(-230deg) scale(.7)", "rotate(14deg) scale(1.08)", "none"];
  const FLIP = ["scale(.25, 1.1) skewY(-8deg)", "scale(.95, 1.03)", "none"];
  const isStill = () => stillness.matches || document.hidden;
  const settling = [];

  // They land in turn but come to rest together, since the end of each animation has the page painted again.
  function animate(pieces) {
    if (isStill()) return;
    pieces.slice(0, MOST_ANIMATED).forEach((piece, place) => {
      settling.push(piece.animate({ transform: piece.matches(".die") ? TUMBLE : FLIP, offset: [0, 0.65 + place * 0.025] }, SETTLING));
    });
  }

  // The last move's pieces do not hold up the next one's.
  document.addEventListener("table:before-push", ({ detail: push }) => {
    if (push.content) for (const animation of settling.splice(0)) animation.cancel();
  });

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

  for (const name of ["board", "beside", "move", "crew"]) watchPieces(byId(`slot-${name}`));

  // A new phase's sky fades in over the last. To change the colours of one would paint it again for every frame.
  let sky = document.querySelector(".sky");

  document.addEventListener("table:push", () => {
    if (sky.dataset.phase === document.body.dataset.phase) return;
    const last = sky;
    last.after((sky = last.cloneNode()));
    sky.dataset.phase = document.body.dataset.phase;
    if (isStill()) last.remove();
    else sky.animate({ opacity: [0, 1] }, 600).onfinish = () => last.remove();
  });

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
    animate([...entry.querySelectorAll(".die, .card")]);
    sound?.play(entry.querySelectorAll(".die").length, entry.querySelectorAll(".card").length);
  });
}
