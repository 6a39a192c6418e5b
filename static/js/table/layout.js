// Shares the window between the board, the story and "Your move". Each is shown whole or folded, and none lies over another.
{
  const [table, board, sheet, tuck, foldBoard, toSide] = ["table", "board", "moves", "tuck", "fold-board", "to-side"].map(byId);
  const isExpanded = (button) => button.getAttribute("aria-expanded") === "true";
  const expand = (button, expanded) => button.setAttribute("aria-expanded", expanded);

  // The board folds itself when it would leave the story less than this, unless its reader has chosen.
  const LEAST_STORY = 112; // pixels
  const MOST_FOR_A_QUESTION = 0.6; // of the table's height
  let boardWanted = null;

  function reachOf(selector) {
    const buttons = byId("slot-move").querySelector(selector);
    return buttons ? buttons.getBoundingClientRect().bottom - byId("your-move").getBoundingClientRect().top : 0;
  }

  function fit() {
    // "Your move" grows past its usual share rather than hide its first buttons, or a story's question just under them.
    const question = reachOf(".panel:nth-child(2) > .offer > .fiction ~ .buttons");
    const reach = Math.max(reachOf(".buttons"), question < table.offsetHeight * MOST_FOR_A_QUESTION ? question : 0);
    sheet.style.setProperty("--reach", `${Math.ceil(reach)}px`);
    const spare = board.offsetHeight + byId("story").offsetHeight - byId("slot-board").offsetHeight;
    const folded = !(boardWanted ?? spare >= LEAST_STORY);
    expand(foldBoard, !folded);
    table.classList.toggle("board-folded", folded);
    showMore();
  }

  const showMore = () => byId("dock").classList.toggle("more", sheet.scrollHeight - sheet.scrollTop - sheet.clientHeight > 16);
  sheet.addEventListener("scroll", showMore);

  // A frame later, since fitting changes the sizes that are being reported.
  const resizing = new ResizeObserver(() => requestAnimationFrame(fit));
  for (const id of ["stage", "story", "slot-board", "your-move", "slot-extras"]) resizing.observe(byId(id));
  fit();

  foldBoard.addEventListener("click", () => {
    boardWanted = !isExpanded(foldBoard);
    if (boardWanted && board.offsetHeight + byId("story").offsetHeight < byId("slot-board").offsetHeight) tuckAway(true);
    fit();
  });

  function tuckAway(tucked) {
    expand(tuck, !tucked);
    table.classList.toggle("tucked", tucked);
  }

  function showMove(shown) {
    if (shown && boardWanted) boardWanted = null;
    tuckAway(!shown);
    fit();
  }

  tuck.addEventListener("click", () => showMove(!isExpanded(tuck)));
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
    sheet.scrollTop = 0;
  });

  // What someone unfolds comes into view, with the buttons that send it.
  byId("dock").addEventListener("click", ({ target }) => {
    const fold = target.closest("summary")?.parentElement;
    if (!fold || fold.open) return;
    requestAnimationFrame(() => {
      fit();
      for (const part of [fold.closest("form") ?? fold, fold, fold.firstElementChild]) part.scrollIntoView({ block: "nearest" });
      if (fold.matches(".question")) fold.querySelector("textarea, input").focus();
    });
  });

  // On a phone the menu and the characters are a swipe or a tap to the side.
  const main = document.querySelector("main");
  const slideTo = (id) => byId(id).scrollIntoView({ block: "nearest" });
  main.addEventListener("scroll", () => {
    expand(toSide, main.scrollLeft > byId("side").offsetWidth / 2);
    toSide.textContent = isExpanded(toSide) ? "Back" : "Menu";
  });
  toSide.addEventListener("click", () => slideTo(isExpanded(toSide) ? "play" : "side"));
  byId("to-invitation").addEventListener("click", () => slideTo("company"));

  const CRAMPED = 33 * parseFloat(getComputedStyle(document.documentElement).fontSize); // pixels
  const showRoom = () => table.classList.toggle("cramped", table.offsetHeight < CRAMPED);
  addEventListener("resize", showRoom);
  showRoom();

  // Android shrinks the window for its keyboard. An iPhone shrinks only the visual viewport, so the table follows that.
  function followKeyboard({ type }) {
    const { height, offsetTop, scale } = visualViewport;
    if (scale > 1.01) return; // pinched, not typing
    const covered = innerHeight - height > 1;
    document.body.style.setProperty("--uncovered", covered ? `${height}px` : "");
    table.style.top = covered ? `${offsetTop}px` : "";
    showRoom();
    if (type === "resize" && document.activeElement.matches("input, textarea")) document.activeElement.scrollIntoView({ block: "nearest" });
  }

  // The styles give what is being written the room that a keyboard leaves. A push can remove a field without a word.
  function showFocus() {
    table.classList.toggle("in-composer", byId("composer").matches(":focus-within"));
    table.classList.toggle("in-form", Boolean(byId("dock").querySelector(":is(input, textarea):focus")));
  }

  for (const name of ["focusin", "focusout", "table:push"]) document.addEventListener(name, showFocus);
  showFocus();

  // With a keyboard up, a form has the whole window. If its field lost the focus, a button would move as it was pressed.
  byId("dock").addEventListener("mousedown", (event) => {
    if (!byId("stage").offsetParent && event.target.closest("button, label, summary")) event.preventDefault();
  });

  for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, followKeyboard);
}
