"""However typing, others' moves, drops and reloads interleave, every word is saved, and a message's only once."""

from itertools import count
from random import Random

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, wait_online
from tests.support.seat import Seat

STEPS = 40
# A form's id, its field, and what is typed before each word.
FORMS = (("chat", "text", " "), ("offer-next-scene", "scene", " "))


class Evening:
    def __init__(self, page, wire, gail, random):
        self.page, self.wire, self.gail, self.random = page, wire, gail, random
        self.numbers = count()
        self.is_answered = True
        self.words = {form: [] for form, *_ in FORMS}

    def word(self, form):
        self.words[form].append(word := f"w{next(self.numbers)}x")
        return word

    def focus(self, form, name):
        """False if it is in a fold that cannot be drawn until the line is back."""
        if form == "offer-next-scene" and self.is_answered:
            self.open_the_scene()
        fold = self.page.locator(f"details#{form.replace('offer-', 'fold-')}")
        fold.evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")
        return self.page.locator(f"#{form} [name={name}]").evaluate_all("""([field]) => {
          for (let fold = field; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
          field?.focus();
          field?.setSelectionRange(field.value.length, field.value.length);
          return Boolean(field);
        }""")

    def click_into(self):
        self.focus(*self.random.choice(FORMS)[:2])

    def type(self):
        form, name, before = self.random.choice(FORMS)
        if self.focus(form, name):
            self.page.keyboard.insert_text(before + self.word(form))

    def send(self, form=None):
        form = form or self.random.choice(FORMS)[0]
        self.page.locator(f"#{form}[data-edited] [name=move]").evaluate_all("([button]) => button?.click()")

    def another_writes(self):
        self.gail.say(self.word("chat"))

    def another_plays(self):
        self.gail.say("/roll 2d6")

    def drop(self):
        self.is_answered = False
        self.wire.drops_upgrades = True
        self.wire.cut()

    def lose_answers(self):
        self.is_answered = False
        self.wire.black_hole(requests_too=False)

    def reconnect(self):
        self.is_answered = True
        self.wire.drops_upgrades = False
        self.wire.cut()
        # The answer to a new move shows that the new socket is the one in use.
        self.gail.say(marker := f"marker {next(self.numbers)}.")
        self.page.clock.fast_forward(4_000)
        expect(self.page.get_by_role("log")).to_contain_text(marker)
        wait_online(self.page)
        self.open_the_scene()

    def open_the_scene(self):
        """Its form is sent only once its fold is open."""
        self.page.locator("#fold-next-scene").evaluate("fold => (fold.open = true)")
        expect(self.page.locator("#offer-next-scene")).to_be_attached()

    def reload(self):
        self.is_answered = not self.wire.drops_upgrades
        self.wire.cut()
        self.page.reload()


@pytest.fixture
def gail(server):
    gail = Seat.start(server.url, game="nightbeasts")
    yield gail
    gail.close()


@pytest.mark.parametrize("seed", range(4))
def test_every_word_is_saved(page, wire, gail, visitor, seed):
    visitor.expect_errors("net::ERR_")
    page.set_viewport_size(DESKTOP)
    with page.expect_event("load"):
        gail.play("set_role", seat=2, role="gm")
    gail.play("begin_night", night=1)
    random = Random(seed)
    evening = Evening(page, wire, gail, random)
    evening.open_the_scene()
    weights = {"type": 10, "send": 5, "another_writes": 3, "reconnect": 3, "reload": 2}
    weights |= {"click_into": 1, "another_plays": 1, "drop": 1, "lose_answers": 2}
    for step in random.choices(list(weights), list(weights.values()), k=STEPS):
        print(step)
        getattr(evening, step)()
    evening.reconnect()
    for form in evening.words:
        evening.send(form)
        wait_online(page)

    saved = " ".join(gail.load().log)
    assert {word: saved.count(word) for word in evening.words["chat"]} == dict.fromkeys(evening.words["chat"], 1)
    # A scene begins as a suggestion. Such a field stays whole if it is typed on during a save, so it may repeat words.
    assert evening.words["offer-next-scene"]
    assert [word for word in evening.words["offer-next-scene"] if word not in saved] == []
    assert page.evaluate("Object.entries(localStorage)") == []
