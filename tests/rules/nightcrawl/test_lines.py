"""What every line of Nightcrawl's content keeps to."""

from collections import Counter

from rules.core.cards import Suit
from rules.kit.content import PLACEHOLDER
from rules.nightcrawl.content import INCIDENTS, JOBS, OBSTACLES, PERSONAL, PRACTICAL, ROAD_CONDITIONS, SCENES, TABLES

OBSTACLE_LINES = [line for table in OBSTACLES.values() for line in table.lines]
STAKES = [stake for line in OBSTACLE_LINES for stake in line.fallouts]
COMPLICATIONS = PRACTICAL.lines + PERSONAL.lines


def test_no_line_is_written_twice():
    texts = [line.text for table in TABLES for line in table.lines] + [one.text for one in STAKES]
    assert [text for text, times in Counter(texts).items() if times > 1] == []


def test_every_fallout_and_complication_is_a_sentence():
    texts = [line.text for line in (*STAKES, *COMPLICATIONS)]
    assert [text for text in texts if text[0].islower() or text[-1] not in ".”" or text.count(" ") < 2] == []


def test_an_obstacles_fallouts_fit_the_one_price_and_one_relationship_of_its_form():
    for line in OBSTACLE_LINES:
        assert sum(isinstance(stake.price, int) and stake.price > 0 for stake in line.fallouts) <= 1, line.text
    assert not [stake for stake in STAKES if stake.price and "{name}" in stake.text]


def test_every_tag_and_placeholder_is_one_that_play_can_supply():
    conditions = {*ROAD_CONDITIONS.texts, *(line.condition for line in COMPLICATIONS), *(one.price for one in STAKES)}
    moments = ("prepare", "connect", "road", "scene", "saving", "flush", "broke")
    known = {str(tag).lower() for tag in (*conditions, *moments, *Suit, *JOBS)}
    known |= {f"once {condition}".lower() for condition in conditions}
    lines = (*OBSTACLE_LINES, *COMPLICATIONS)
    assert {tag for line in lines for either in line.when for tag in either.split("|")} <= known
    placeholders = {name for line in (*lines, *STAKES) for name in PLACEHOLDER.findall(line.text)}
    assert placeholders == {"name", "friend", "sore", "ex", "thread"}


def test_every_incident_has_scenes_in_every_district_and_six_jobs_for_every_type():
    incidents = [incident.lower() for incident in INCIDENTS]
    assert {(incident, suit) for incident in incidents for suit in Suit} <= {line.when for line in SCENES.lines}
    for jobs in JOBS.values():
        assert Counter(line.when[0] for line in jobs.lines) == dict.fromkeys(incidents, 6)
