from hypothesis import given, settings
from hypothesis import strategies as st

from rules.engine.offers import Panel
from tables.play.render.html import Renderer
from tests.support.page import Page

slots = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(["one", "two"])).map(
    lambda texts: tuple(Panel(id, "play/parts.html:name", text) for id, text in texts.items())
)


def page_of(panels):
    return Page(f'<div data-seq="0" data-version="" data-window="1" id="slot-crew">{Renderer().slot(panels)}</div>')


@settings(derandomize=True, deadline=None, max_examples=400)
@given(slots, slots, st.booleans())
def test_the_difference_turns_any_slot_into_any_other(old, new, old_is_known):
    page = page_of(old)
    page.apply({"seq": 0, "content": Renderer().difference({"crew": old} if old_is_known else {}, {"crew": new})})
    assert page.table == page_of(new).table


def test_a_panel_that_comes_or_goes_does_not_resend_its_neighbours():
    stays, goes, comes = (Panel(id, "play/parts.html:name", f"text that {id}") for id in ("stays", "goes", "comes"))
    pushed = Renderer().difference({"crew": (goes, stays)}, {"crew": (stays, comes)})
    assert [f"text that {id}" in pushed for id in ("stays", "goes", "comes")] == [False, False, True]
