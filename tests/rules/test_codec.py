import pytest

from rules.engine.codec import codec
from rules.nightbeasts.play.feeding import Feed
from rules.registry import GAMES
from rules.shared.writing.talk import Say

read = codec(next(iter(GAMES.values()))).read_command


def test_text_is_cleaned_of_what_cannot_be_stored():
    assert read({"move": "say", "text": " a\x00b\ud800\r\nc "}) == Say("ab\nc")


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"move": "say", "text": "a" * 4_001}, "That is too long. The limit is 4,000 characters."),
        ({"move": "undo", "seq": "three"}, "That needs a whole number."),
        ({"move": "undo", "seq": "1.5"}, "That needs a whole number."),
        ({"move": ["say"]}, "The table does not know that move. Reload the page and try again."),
    ],
)
def test_a_mistake_in_a_form_is_named_plainly(sent, message):
    assert str(read(sent)) == message


def test_an_invisible_name_is_no_name():
    """It would make an NPC without one, in a campaign that could then never be imported."""
    sent = {"move": "feed", "character": 1, "moves": 0, "victim": "\u200b"}
    assert codec(GAMES["nightbeasts"]).read_command(sent) == Feed(1, 0, "")
