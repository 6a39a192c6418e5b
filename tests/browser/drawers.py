"""Finding and sending the forms in a table's drawers."""

from tests.support.browser import press, wait_online


def open_drawer(page, title):
    """Through its item of the menu and then its tab."""
    tab = page.locator("[data-drawer]", has_text=title).first
    page.get_by_role("navigation", name="Table").locator(f"[data-item={tab.get_attribute('data-of')}]").click()
    if tab.get_attribute("aria-expanded") == "false":
        tab.click()


def drawer_titles(page):
    return page.locator("[data-drawer]").all_text_contents()


def drawer(page, title, *folds):
    """Open a drawer afresh and unfold a path of titles in it. Returns the innermost part."""
    wait_online(page)
    page.keyboard.press("Escape")
    open_drawer(page, title)
    part = page.get_by_role("dialog", name=title)
    part.locator("h3, summary").first.wait_for()
    for fold in folds:
        exact = part.locator("summary").get_by_text(fold, exact=True)
        summary = (exact if exact.count() else part.locator("summary", has_text=fold)).first
        summary.click()
        part = summary.locator("..")
    return part


def submit(part, button, fields=None):
    for label, value in (fields or {}).items():
        field = part.get_by_label(label).first
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(value)
    press(part.page, part.get_by_role("button", name=button).first)


def table_of(seat, number=1):
    """The command that saves one of the GMs' own roll tables as it stands, from a scripted seat's editor."""
    if not any(move["move"] == "save_roll_table" for move in seat.open_drawer("dice")):
        seat.play("open_table", table=f"own-{number}")
    return next(move for move in seat.open_drawer("dice") if move["move"] == "save_roll_table")


def add_line(seat, line):
    table = table_of(seat)
    seat.play(table, lines=f"{table['lines']}\n{line}")
