"""What a scripted seat writes, edits and deletes. Each text is one word that occurs nowhere else."""

import re
from secrets import token_hex

WORD = re.compile(r"zw[0-9a-f]{12}")


def new_word():
    return f"zw{token_hex(6)}"


class Writer:
    def __init__(self):
        self.standing, self.erased = set(), set()  # as the server's answers have it
        self._replacing = None

    def narrate(self):
        return {"move": "say", "text": f"/narrate {new_word()}"}

    def revise(self, page, whim):
        """An edit or a deletion of one of its lines that is on the page, if there is one."""
        shown = [(seq, word) for seq, entry in page.entries for word in WORD.findall(entry) if word in self.standing]
        if not shown:
            return None
        seq, self._replacing = whim.choice(shown)
        where = {"seq": seq, "event": 0, "field": "text"}
        return where | whim.choice(({"move": "edit_words", "text": new_word()}, {"move": "delete_words"}))

    def saved(self, move):
        if move["move"] in ("edit_words", "delete_words"):
            self.standing.remove(self._replacing)
            self.erased.add(self._replacing)
        self.standing.update(WORD.findall(move.get("text") or ""))
