from rules.text import folded, isolated


def test_spellings_that_look_alike_compare_alike():
    assert {folded(name) for name in ("Zoë Ann", " ZOE\u0308  ANN", "Zoë\u200b Ａnn")} == {"zoë ann"}
    assert folded("\u200b") == ""


def test_a_name_cannot_turn_the_sentence_around_it():
    assert isolated("Zoë") == "Zoë"
    assert isolated("Ann\u2067\u202e") == "Ann"
    assert isolated("\u2069שרה") == "\u2068שרה\u2069"
