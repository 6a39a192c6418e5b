import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rules.core.table import Role
from rules.registry import GAMES
from rules.shared.safety import Pause, Resume
from rules.shared.seating.campaign import ArchiveCampaign
from rules.shared.seating.roles import RemoveSeat
from rules.shared.writing.revisions import DeleteWords
from rules.shared.writing.talk import Say
from tables.campaigns.models import Campaign
from tables.campaigns.space import Full
from tables.lobby import seats
from tables.play.log import quota
from tables.play.log.rebuild import rebuild
from tests.tables.stored import Stored
from tests.tables.writers import Writer, write_page

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def forget_earlier_campaigns():
    quota._room_for_block.cache_clear()


def stored_bytes(campaign):
    return sum(len("".join(row).encode()) for row in campaign.entries.values_list("events", "words", "changes"))


@pytest.mark.parametrize("text", ["hello", "夜" * 4_000], ids=["short", "long"])
def test_a_full_campaign_can_still_pause_and_plays_on_once_it_has_room(settings, text):
    settings.SPACE = settings.SPACE | {"SMALLHOURS_CAMPAIGN_LOG_MB": 0.15}
    stored = Stored()
    refusal = next(filter(None, (stored.attempt(2, Say(text)) for _ in range(300))))
    assert "0.15 MB. Export it" in str(refusal) and "SMALLHOURS_CAMPAIGN_LOG_MB" in str(refusal)
    assert stored_bytes(stored.campaign) < 150_000
    assert not stored.attempt(2, Pause()) and not stored.attempt(1, RemoveSeat(3))
    for command in (Resume(1), ArchiveCampaign(True), ArchiveCampaign(False)):
        assert not stored.attempt(1, command)
    assert stored.attempt(2, Say(text))
    assert not Stored().attempt(2, Say(text))
    settings.SPACE = settings.SPACE | {"SMALLHOURS_CAMPAIGN_LOG_MB": 1}
    assert not stored.attempt(2, Say(text))


def test_a_full_server_starts_no_table_until_one_is_deleted(settings):
    first = Stored()
    settings.SPACE = settings.SPACE | {"SMALLHOURS_SERVER_LOG_MB": 0.05}
    with pytest.raises(Full, match="SMALLHOURS_SERVER_LOG_MB"):
        seats.start(GAMES["nightcrawl"], "Gail")
    assert Campaign.objects.count() == 1
    seats.delete(first.campaign)
    assert seats.start(GAMES["nightcrawl"], "Gail").role == Role.GM


def test_an_upgrade_counts_a_log_that_had_no_count():
    stored = Stored()
    stored.move(2, Say("night " * 600))
    Campaign.objects.update(log_size=0)
    rebuild(stored.campaign)
    assert Campaign.objects.get().log_size >= stored_bytes(stored.campaign) > 7_000


def test_a_full_table_says_so_over_its_socket_and_still_exports(start_server, seat_at):
    server = start_server(env={"SMALLHOURS_CAMPAIGN_LOG_MB": "0.12"})
    (gail,) = seat_at(server.url)
    refusal = next(filter(None, (gail.attempt({"move": "say", "text": "night " * 600}) for _ in range(9))))
    assert "no more room for moves and writing" in refusal
    gail.play("pause")
    assert gail.get(f"{gail.path}export/").headers["Content-Disposition"].startswith("attachment")
    assert "Traceback" not in server.log


def test_deleting_long_writing_gives_its_room_back(settings):
    settings.SPACE = settings.SPACE | {"SMALLHOURS_CAMPAIGN_LOG_MB": 0.15}
    stored, long = Stored(), Say("night " * 600)
    empty, page = Campaign.objects.get().log_size, write_page(stored.campaign, "Long", "night " * 3_000)
    first = stored.head.seq + 1
    assert any(stored.attempt(2, long) for _ in range(20))
    for seq in range(first, stored.head.seq + 1):
        stored.move(2, DeleteWords(seq, 0, "text"))
    Writer(stored.campaign, 1).do(page, "delete")
    assert Campaign.objects.get().log_size == empty
    assert not stored.attempt(2, long)


def test_a_move_a_little_over_the_prepaid_size_is_charged_without_adding_up_the_server():
    stored = Stored()
    before = Campaign.objects.get().log_size
    with CaptureQueriesContext(connection) as queries:
        stored.move(2, Say("night " * 200))
    assert not [query for query in queries if "SUM" in query["sql"]]
    assert Campaign.objects.get().log_size > before + 1_000
