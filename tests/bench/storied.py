"""Campaign files made by real play, with the writing, pages and pictures that a group piles up."""

from datetime import UTC, datetime
from io import BytesIO

from msgspec import json

from rules.shared.profiles import SetPortrait
from rules.shared.rehearsal import GM_SEAT
from rules.shared.writing.talk import Say
from tables.pictures.album import PackedPicture
from tables.transfers import campaign_file
from tables.transfers.demo.storing import as_file
from tables.transfers.world_rows import PageRow, TieRow, VersionRow
from tests.bench.photographs import photograph
from tests.support.autoplay import Autoplayer

# The chance, at each entry, that a seat writes a paragraph in a character's voice or the narrator's.
WRITING = 0.15
ENTRIES_A_PAGE = 50
# Each costs a conversion when the file is imported.
PORTRAITS, PAGE_PICTURES = 2, 1
KINDS = ("person", "place", "faction", "handout", "note")
WORDS = (
    "the rain had not let up since midnight and nobody on the bridge would say whose coat it was or why the lamps "
    "along the river went out one after another while she counted her change by the last tram"
)


def _paragraph(whim, pages):
    mention = f" @[{whim.choice(pages).name}]" if pages else ""
    return f"{' '.join(whim.choices(WORDS.split(), k=whim.randint(15, 70))).capitalize()}{mention}."


def _page(whim, pages):
    number = len(pages) + 1
    name = f"{' '.join(whim.sample(WORDS.split(), 2)).title()} {number}"
    text, secret = "\n\n".join(_paragraph(whim, pages) for _ in range(3)), _paragraph(whim, pages)
    kind, hidden = whim.choice(KINDS), number % 5 == 0
    return PageRow(f"{number:012x}", kind, name, text, secret, hidden, GM_SEAT, False, False, "open", 0, 6, 0, False)


def storied(game, players, seed, enough):
    """Play until `enough(player)`, and return the file."""
    player, pages, now = Autoplayer(game, players, seed), [], datetime.now(UTC)
    play, whim = player.rehearsal, player.rehearsal.whim
    while not enough(player):
        player.play()
        if len(play.log) > ENTRIES_A_PAGE * len(pages):
            pages.append(_page(whim, pages))
        if whim.random() < WRITING:
            play.attempt(whim.choice(play.seats), Say(f"{whim.choice(('/narrate', '/me'))} {_paragraph(whim, pages)}"))
    sitters = [one.id for one in game.characters(play.state).values() if one.present][:PORTRAITS]
    for character in sitters:
        play.move(None, SetPortrait(character, f"{character:012x}"))
    player.play()
    world = [
        *pages,
        *(VersionRow(page.key, now, "Gwen", not page.hidden, page.name, page.text, page.secret) for page in pages),
        *(TieRow(page.key, whim.choice(pages[:at]).key, "owes", False) for at, page in enumerate(pages) if at),
    ]
    owners = [f"character-{one}" for one in sitters] + [f"page-{page.key}" for page in pages[:PAGE_PICTURES]]
    played = campaign_file.read(BytesIO(b"".join(as_file(play, player.nights, now))))
    entries = (json.decode(entry, type=campaign_file.FileEntry) for entry in played.entries)
    return b"".join(
        campaign_file.encode(played.header, entries, world, [PackedPicture(one, photograph()) for one in owners])
    )
