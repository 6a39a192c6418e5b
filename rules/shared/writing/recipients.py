"""Works out whom a whisper is for. A wrong guess would leak a secret, so whatever has two readings is refused."""

import re
from collections import defaultdict
from typing import Any

from msgspec import Struct

from rules.core.refusal import Refusal, found, require
from rules.core.sheets import PRESENT, Status
from rules.core.table import Role, at_table, played_by
from rules.core.text import NAME_LIMIT, folded, isolated, listed
from rules.engine.commands import Turn
from rules.shared.seating.seats import SEAT_LIMIT

_AND = r"[&＆+/]|(?<!\w)and\b|(?=@)"
_COMMA = "[,;，、،]"
_COLON = re.compile(r"\s*[:：]")
_JOINER = re.compile(rf"\s*(?:{_COMMA}\s*)?(?:{_AND})\s*", re.IGNORECASE)
_SEPARATOR = re.compile(rf"{_JOINER.pattern}|\s*{_COMMA}\s*", re.IGNORECASE)
_NAME_END = re.compile(rf"(?<=\S)(?=[\s:：&＆+/]|{_COMMA}|$)")
_QUOTED = re.compile(r"""@?["“„«](.+?)["”“»]""")
_LIKE_A_NAME = re.compile(r"(?:\S+\s+){0,2}\S+[:：]\s")
_ARTICLES = ("a", "an", "the")


class Addressee(Struct, frozen=True):
    label: str  # how a refusal describes them
    seats: tuple[int, ...]  # none if nobody is there to hear


class Directory:
    """Every name that a seat or a character has or has had, folded."""

    def __init__(self, turn: Turn[Any]) -> None:
        self.current: dict[str, Addressee] = {}
        self.others: dict[str, list[Addressee]] = defaultdict(list)  # whom a name could mean besides
        # Of two with one name, the later takes it: a seat comes before the GM's title, and that before a character.
        self._add_characters(turn)
        self._add_seats(turn)
        self.first_words: dict[str, list[Addressee]] = defaultdict(list)
        for name in (*self.current, *self.others):
            words = name.split()
            for opening in {" ".join(words[:length]) for length in range(1, len(words))}.difference(_ARTICLES):
                self.first_words[opening] += self.named(name)

    def _add(self, name: str, former_names: tuple[str, ...], seats: tuple[int, ...]) -> None:
        key = folded(name)
        self.current[key] = Addressee(isolated(name), seats)
        for retyped in {key.replace("'", "’"), key.replace("’", "'")} - {key}:  # Phones curl apostrophes.
            self.others[retyped].append(self.current[key])
        for former in set(former_names):
            self.others[folded(former)].append(Addressee(f"{isolated(name)} (once {isolated(former)})", seats))

    def _add_characters(self, turn: Turn[Any]) -> None:
        players = played_by(turn.table)
        for character in sorted(turn.game.characters(turn.state).values(), key=lambda each: each.status in PRESENT):
            part, player = turn.table.cast[character.id], players[character.id]
            has_player = character.status is Status.PLAYING or player in (part.owner, part.player)
            self._add(character.name, character.former_names, (player,) if has_player else ())

    def _add_seats(self, turn: Turn[Any]) -> None:
        seats = at_table(turn.table)
        gms = Addressee(f"the {turn.game.gm_title}", tuple(n for n, seat in seats.items() if seat.role is Role.GM))
        for title in ("gm", folded(turn.game.gm_title)):
            self.current[title] = gms
            self.others[title].append(gms)
        for number, seat in seats.items():
            self._add(seat.name, seat.former_names, (number,))
        # Someone who left and came back under the same name is not two people.
        seated = {folded(seat.name) for seat in seats.values()}
        for seat in turn.table.seats.values():
            if seat.removed:
                for name in {folded(name) for name in (seat.name, *seat.former_names)} - seated:
                    self.others[name].append(Addressee(isolated(seat.name), ()))

    def named(self, name: str) -> list[Addressee]:
        return ([self.current[name]] if name in self.current else []) + self.others.get(name, [])

    def opening(self, text: str, in_list: bool) -> tuple[Addressee, str] | None:
        """Whom `text` begins by naming, in whole or by their first words, and what follows the name."""
        firm: list[tuple[Addressee, str]] = []  # whole names, closed by a quote or punctuation
        loose: list[tuple[Addressee, str]] = []
        if quoted := _QUOTED.match(text):
            name = folded(quoted[1])
            bearers = [self.current[name]] if name in self.current else self.named(name)
            firm = [(one, text[quoted.end() :]) for one in bearers]
        for end in _NAME_END.finditer(text):
            if end.start() > 2 * NAME_LIMIT:
                break
            typed, rest = folded(text[: end.start()]), text[end.start() :]
            colon, separator = _COLON.match(rest), _SEPARATOR.match(rest)
            for name in dict.fromkeys((typed, typed.removeprefix("@"))):
                whole, begun = self.named(name), self.first_words.get(name, [])
                if whole and (colon or separator):
                    firm += [(one, rest) for one in (whole if name in self.current else whole + begun)]
                    # "Jo Lee:" is not for Jo, but "Jo Lee, I think, is lying" could be.
                    loose = [] if colon or in_list else loose
                else:
                    loose += [(one, rest) for one in whole + begun]
        readings = firm + loose
        people = {one.seats: one for one, _ in reversed(readings)}
        if len(people) > 1:
            labels = [one.label if one.seats else f"{one.label} (no longer here)" for one in people.values()]
            raise Refusal(
                f"Nothing was sent: that name could mean two people, {listed(sorted(labels)[:2], 'or')}. "
                'Put the whole of their present name in quotes: /w "Name" message.'
            )
        return min(readings, key=lambda reading: len(reading[1]), default=None)


def read_whisper(turn: Turn[Any], typed: str) -> tuple[tuple[int, ...], str]:
    """The seats that a whisper names, and its message."""
    directory = Directory(turn)
    names = listed((isolated(seat.name) for seat in at_table(turn.table).values()), "or")
    addressees, text = found(
        _list_with_colon(directory, typed) or _one_name(directory, typed),
        f"Nothing was sent. Begin a whisper with a name: {names}.",
    )
    for one in addressees:
        require(one.seats, f"Nothing was sent: {one.label} is no longer at the table.")
    require(text, "Nothing was sent. Put your message after the name.")
    return tuple(dict.fromkeys(seat for one in addressees for seat in one.seats)), text


def _list_with_colon(directory: Directory, text: str) -> tuple[list[Addressee], str] | None:
    addressees: list[Addressee] = []
    while named := directory.opening(text, in_list=True):
        require(len(addressees) < SEAT_LIMIT, f"Nothing was sent. A whisper can list {SEAT_LIMIT} names.")
        addressees.append(named[0])
        if colon := _COLON.match(named[1]):
            return addressees, named[1][colon.end() :].strip()
        if not (separator := _SEPARATOR.match(named[1])):
            break
        text = named[1][separator.end() :]
    return None


def _one_name(directory: Directory, text: str) -> tuple[list[Addressee], str] | None:
    """Refuses what may be a list: "Ann Ben hello" is for both, but "Ann Ben is lying" must not reach Ben."""
    if not (named := directory.opening(text, in_list=False)):
        return None
    addressee, rest = named
    separator = _SEPARATOR.match(rest)
    message = rest[separator.end() if separator else 0 :].strip()
    listing = separator and (_JOINER.match(rest) or _LIKE_A_NAME.match(message))
    require(
        not (listing or directory.opening(message, in_list=True)),
        "Nothing was sent: it is not clear where the names end. Check their spelling, and put a colon after the "
        "last: /w Name: message, or /w Name, Name: message.",
    )
    return [addressee], message
