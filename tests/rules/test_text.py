from rules.core.text import folded, isolated, printable, sentence, tidy


def test_spellings_that_look_alike_compare_alike():
    assert {folded(name) for name in ("Zoë Ann", " ZOE\u0308  ANN", "Zoë\u200b Ａnn")} == {"zoë ann"}
    assert folded("\u200b") == ""


def test_a_name_cannot_turn_the_sentence_around_it():
    assert isolated("Zoë") == "Zoë"
    assert isolated("Ann\u2067\u202e") == "Ann"
    assert isolated("\u2069שרה") == "\u2068שרה\u2069"


def test_text_that_shows_nothing_is_empty_and_marks_within_text_stay():
    assert tidy("\u200b \ufeff\u2060") == ""
    assert tidy("\u200fשרה 👩\u200d🚒\x9b") == "\u200fשרה 👩\u200d🚒"


def test_a_terminal_is_given_one_line_and_no_commands():
    assert printable("Late\nShift\x1b[2J\x9b1A\u202e Zoë") == "Late Shift[2J1A Zoë"


def test_a_sentence_ends_with_one_stop_in_any_script():
    for ended in ("Who is it?", "誰だ？", "逃げろ！", "من هناك؟", isolated("מי שם?"), isolated("שלום.")):
        assert sentence(ended) == ended
    assert sentence(isolated("שלום")) == f"{isolated('שלום')}."
