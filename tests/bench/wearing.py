"""How soon a campaign wears thin: four players press their first buttons, night after night, with no server."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import mean, median

from rules.kit.dealing import LinesDealt
from rules.registry import GAMES
from rules.shared.rehearsal import GM_SEAT
from tests.bench.plan import method, result
from tests.rules.rehearsing import Rehearsal

PLAYERS = ("Ann", "Ben", "Cho", "Dev")
# The fields in which the games' events keep words from their content.
WORDS = ("text", "scene", "victim", "want", "angle")
LONGEST_NIGHT = 2_000  # moves


@dataclass
class Wear:
    """One campaign. A source is "table <name>" for the lines offered, or "<event>.<field>" for the words told."""

    nights: int
    seen: dict = field(default_factory=lambda: defaultdict(dict))  # by source: the night on which each line first came
    repeats: dict = field(
        default_factory=lambda: defaultdict(list)
    )  # by source: (night, whether an earlier one had it)
    gm_clicks: int = 0
    conditions: list = field(default_factory=list)  # a count of them for each character, at the end
    open_threads: int = 0

    def note(self, night, event):
        for source, line in _content(event):
            # Cars at one call share its scene, so only an earlier night counts.
            self.repeats[source].append((night, self.seen[source].setdefault(line, night) < night))

    def first_repeat(self, source):
        """The night of it, or the one after the last."""
        return next((night for night, again in self.repeats[source] if again), self.nights + 1)

    def last_night(self, source):
        return [again for night, again in self.repeats[source] if night == self.nights]


def _content(event):
    if isinstance(event, LinesDealt):
        yield from ((f"table {slot.partition('/')[0]}", line.key) for slot, line in event.held.items() if line)
        yield from ((f"table {name}", key) for name, key in event.drawn.items())
    elif not type(event).__module__.startswith(("rules.engine", "rules.shared")):
        words = ((name, getattr(event, name, "")) for name in WORDS)
        yield from ((f"{event.__struct_config__.tag}.{name}", text) for name, text in words if text)


def campaign(game, seed, nights=10):
    play, wear = Rehearsal(game, PLAYERS, seed=seed), Wear(nights)
    for night in range(1, nights + 1):
        start = len(play.log) if night > 1 else 0
        while game.phases(play.state).night == night:
            assert play.press_first(), f"Nobody has a move on night {night} of seed {seed}"
            assert len(play.log) < start + LONGEST_NIGHT, f"Night {night} of seed {seed} never ends"
        for record in play.log[start:]:
            wear.gm_clicks += record.seat == GM_SEAT
            for event in record.events:
                wear.note(night, event)
    sheets = [game.sheet(character) for character in game.characters(play.state).values() if character.present]
    wear.conditions = [Counter(sheet.values["conditions"]) for sheet in sheets]
    wear.open_threads = sum(thread.progress != "closed" for thread in play.table.threads.values())
    return wear


def seen_before(campaigns, source):
    """The share of the last night's lines that an earlier one had."""
    return mean([again for wear in campaigns for again in wear.last_night(source)] or [0])


def report(campaigns):
    nights = campaigns[0].nights
    yield f"{'':40}{'a night':>8}{'first repeat':>14}{f'seen before on night {nights}':>26}"
    for source in sorted({source for wear in campaigns for source in wear.seen if "idea_" not in source}):
        each_night = mean(len(wear.repeats[source]) for wear in campaigns) / nights
        first = median(wear.first_repeat(source) for wear in campaigns)
        when = "none" if first > nights else f"night {first:g}"
        yield f"{source:40}{each_night:8.1f}{when:>14}{seen_before(campaigns, source):26.0%}"
    held = [conditions for wear in campaigns for conditions in wear.conditions] or [Counter()]
    totals, threads = [each.total() for each in held], [wear.open_threads for wear in campaigns]
    twice = sum(each.total() > len(each) for each in held)
    yield f"A character's conditions: mean {mean(totals):.1f}, most {max(totals)}; {twice} with one twice"
    yield f"Open threads: mean {mean(threads):.1f}, most {max(threads)}"
    yield f"The GM's clicks a night: {mean(wear.gm_clicks for wear in campaigns) / nights:.1f}"


async def wear(plan):
    """Repeats, conditions and threads after many nights of first buttons."""
    runs, nights = plan.size(runs=10, nights=10)
    method(
        f"{runs} campaigns of {nights} nights, in memory. A GM and four players press their first buttons in random "
        "order. A table's row counts the lines offered, and an event's row the words that reached the log. "
        "First repeats are medians."
    )
    for slug in plan.games:
        result(slug, *report([campaign(GAMES[slug], plan.seed + run, nights) for run in range(runs)]))
