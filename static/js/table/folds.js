// A folded offer under "Your move" arrives as its title alone. The server sends its form for as long as the page asks for it.
{
  const folds = () => [...byId("slot-extras").querySelectorAll(".folded")];
  const keyOf = (fold) => fold.id.slice("fold-".length);
  const hasForm = (fold) => Boolean(fold.querySelector("form"));
  const ask = () => tableSocket.unfold(folds().filter((fold) => fold.open || hasForm(fold)).map(keyOf));
  let awaited = null; // the fold that was last opened by hand, until its form arrives

  byId("slot-extras").addEventListener("toggle", ask, true);
  byId("slot-extras").addEventListener("click", ({ target }) => {
    const fold = target.closest(".folded");
    awaited = fold && !hasForm(fold) ? fold : null;
  });

  document.addEventListener("table:push", () => {
    if (!awaited || !hasForm(awaited)) return;
    for (const part of [awaited, awaited.firstElementChild]) part.scrollIntoView({ block: "nearest" });
    awaited = null;
  });

  document.addEventListener("table:drafts", () => {
    for (const fold of folds()) if (!hasForm(fold) && drafts.has(`offer-${keyOf(fold)}`)) fold.open = true;
    ask();
  });
}
