import pytest

from rules.shared.themes import crossed, subject

NOUNS = ("spider spiders", "body bodies", "zombie zombies", "witch witches", "ache aches", "glass glasses")
NOUNS += ("box boxes", "knife knives", "wolf wolves", "grave graves", "corpse corpses")


@pytest.mark.parametrize("noun", NOUNS)
def test_a_line_covers_its_subject_in_the_singular_and_the_plural(noun):
    one, many = noun.split()
    assert crossed([f"No {many}, please"], subject(f"A {one} in the river."))
    assert crossed([one], subject(f"Two {many} in the river."))


@pytest.mark.parametrize(("line", "text"), [("rats", "The going rate"), ("toes", "Back to work"), ("doses", "Do it")])
def test_a_line_leaves_words_that_only_begin_alike(line, text):
    assert not crossed([line], subject(text))
