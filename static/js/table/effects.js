// What the table does for the eye and ear. Play works without any of it.
{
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

  for (const name of ["board", "beside", "move", "crew"]) watchPieces(byId(`slot-${name}`));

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
