import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from rules.engine.codec import write
from rules.engine.undo import ThrowAgain, Undo
from rules.nightbeasts.play.creation import MakeBeast
from rules.nightcrawl.play.character import MakeCharacter
from rules.shared.seating.lending import GiveCharacter
from tables.accounts.models import User
from tables.chronicle.models import SharedLink
from tables.lobby import seats
from tables.pictures.models import StoredFile
from tables.play.log import overwriting
from tables.play.log.rebuild import rebuild
from tables.profiles import reading
from tests.tables.photos import BLUE, RED, looks, plain
from tests.tables.stored import Stored

pytestmark = pytest.mark.django_db(transaction=True)

GM, ANN, BEN = 1, 2, 3


class Played(Stored):
    """Ann has made a character, and each seat has a browser."""

    def __init__(self, making=None, game="nightcrawl"):
        super().__init__(game)
        self.move(ANN, making or driver())
        self.table_page = f"/t/{self.campaign.slug}/"
        self.page = f"{self.table_page}history/characters/1/"
        self.shared = f"/chronicle/{SharedLink.objects.create(campaign=self.campaign).token}/characters/1/"
        self.clients = {seat.number: Client() for seat in self.campaign.seats.all()}
        for seat in self.campaign.seats.all():
            self.clients[seat.number].force_login(user := User.objects.create(username=seat.key))
            seats.hold(seat, user)

    def get(self, seat, path=None):
        return self.clients[seat].get(path or self.page).content.decode()

    def post(self, seat, form, **fields):
        return self.clients[seat].post(f"{self.page}{form}/", fields, follow=True)

    def upload(self, seat, file):
        return self.post(seat, "picture", picture=SimpleUploadedFile("me.jpg", file))

    def stores(self, text):
        return text in str([*self.campaign.entries.values(), *self.campaign.snapshots.values()])

    @property
    def answers(self):
        return dict(reading.public(self.campaign)[1])

    @property
    def row(self):
        return self.campaign.characters.get(number=1)


def driver(**answers):
    return MakeCharacter(0, "Vesper", "Stringer", 3, **answers)


def test_answers_at_creation_are_on_the_page_and_the_sheet_as_text_and_not_in_the_state():
    played = Played(driver(pronouns="xe/xem", look="<b>Tall</b>", car="A hearse"))
    for page in (played.get(BEN), played.get(BEN, f"{played.page}sheet/"), Client().get(played.shared).text):
        assert all(text in page for text in ("xe/xem", "&lt;b&gt;Tall", "A hearse")) and "<b>Tall" not in page
    assert "hearse" not in write(played.load().table)


def test_replaced_and_deleted_answers_leave_the_database():
    played = Played(driver(look="A scar", car="A hearse"))
    played.post(ANN, "profile", look="A limp", look_base="A scar", backstory="One\r\n\r\nTwo")
    played.post(ANN, "profile", car="", car_base="A hearse")
    assert played.answers == {"Look": "A limp", "Backstory": "One\n\nTwo"}
    assert played.stores("A limp") and not played.stores("A scar") and not played.stores("hearse")


def test_two_edits_of_one_profile_are_both_kept_and_the_second_is_told():
    played = Played()
    played.post(ANN, "profile", look="Tall", car="A van", pronouns="she")
    second = played.post(GM, "profile", look="Tired", car="", pronouns="they")
    assert played.answers == {"Look": "Tall\nTired", "Car": "A van"} and played.row.pronouns == "she or they"
    assert "Both changes are kept" in second.text


def test_a_text_past_the_limit_is_given_back_with_the_rest_of_the_form():
    played = Played()
    page = played.post(ANN, "profile", look="Tall", backstory="x" * 20_001).text
    assert "Backstory can be up to 20,000 characters" in page and "x" * 20_001 in page and ">Tall<" in page
    assert played.answers == {}


def test_private_notes_reach_no_other_reader_even_a_new_owner():
    played = Played()
    played.post(ANN, "notes", notes="I sold the tape")
    export = f"{played.table_page}export/"
    assert "sold the tape" in played.get(ANN) and "sold the tape" in played.get(ANN, f"{played.page}sheet/")
    assert played.post(GM, "notes", notes="x").status_code == played.post(BEN, "profile", look="x").status_code == 403
    played.move(GM, GiveCharacter(1, BEN))
    searches = f"{played.table_page}history/log/?q=tape", f"{played.table_page}history/log/"
    table = played.table_page, f"{played.table_page}earlier/?up_to={played.head.seq}"
    for seat in (GM, BEN):
        for path in (played.page, f"{played.page}sheet/", *table, *searches):
            assert "sold the" not in played.get(seat, path) and "begin private" not in played.get(seat, path)
    assert "Vesper" in played.get(GM, export) and "sold the" not in played.get(GM, export)
    assert "sold the" not in Client().get(played.shared).text
    played.post(ANN, "notes", notes="", notes_base="I sold the tape")
    assert not played.stores("sold the")


@pytest.mark.parametrize("maker", [ANN, BEN])
def test_after_an_undo_only_the_same_seat_finds_the_profile_again(maker):
    played = Played(driver(look="Tall"))
    making = played.head.seq
    played.post(ANN, "profile", pronouns="she")
    played.post(ANN, "notes", notes="I sold the tape")
    played.upload(ANN, plain())
    played.move(GM, Undo(making))
    played.move(maker, driver())
    for _ in range(2):
        served = played.clients[maker].get(f"{played.page}small.webp").status_code == 200
        kept = [played.answers, played.row.pronouns, served, "sold the" in played.get(maker)]
        assert kept == ([{"Look": "Tall"}, "she", True, True] if maker == ANN else [{}, "", False, False])
        rebuild(played.campaign)


@pytest.mark.parametrize("then", [None, ANN, BEN])
def test_what_an_undone_character_left_can_be_read_and_deleted_by_its_maker(then):
    played = Played(driver(backstory="Born at sea", pronouns="xe/xem"))
    making, page = played.head.seq, f"{played.table_page}history/undone/"
    played.post(ANN, "notes", notes="I sold the tape")
    played.upload(ANN, plain())
    played.move(GM, Undo(making))
    if then:
        played.move(then, driver(look="Newly made"))
    assert page in played.get(ANN, f"{played.table_page}history/log/")
    assert ["Born at sea" in played.get(seat, page) for seat in (GM, ANN, BEN)] == [True, True, False]
    assert "sold the" not in played.get(GM, page)
    played.clients[BEN].post(page, {"made": making})
    assert played.stores("Born at sea")
    played.clients[ANN].post(page, {"made": making})
    assert not played.stores("Born at sea") and not played.stores("xe/xem")
    assert played.stores("sold the") == StoredFile.objects.exists() == (then == ANN)
    assert not then or played.answers == {"Look": "Newly made"}


def test_an_undone_characters_portrait_is_gone_before_the_databases_files_are_cleared(monkeypatch):
    played = Played()
    making, kept = played.head.seq, []
    played.upload(ANN, plain())
    played.move(GM, Undo(making))
    monkeypatch.setattr(overwriting, "empty_write_ahead_log", lambda: kept.append(StoredFile.objects.exists()))
    played.clients[ANN].post(f"{played.table_page}history/undone/", {"made": making})
    assert kept[-1:] == [False]


def test_replaced_pronouns_leave_the_log(loaded_dice):
    played = Played(MakeBeast(0, "Ilse", pronouns="xe/xem", haven="A crypt"), "nightbeasts")
    played.post(ANN, "profile", pronouns="fae/faer", pronouns_base="xe/xem")
    played.post(ANN, "profile", pronouns="she", pronouns_base="fae/faer")
    assert not played.stores("xe/xem") and not played.stores("fae/faer")
    rebuild(played.campaign)
    assert (played.answers, played.row.pronouns) == ({"Haven": "A crypt"}, "she")


def test_a_beast_whose_powers_are_thrown_again_keeps_its_profile(loaded_dice):
    played = Played(MakeBeast(0, "Ilse", pronouns="she", haven="A crypt"), "nightbeasts")
    played.move(GM, ThrowAgain(played.head.seq, 0))
    assert (played.answers, played.row.pronouns) == ({"Haven": "A crypt"}, "she")


def test_a_portrait_is_served_to_seats_and_the_shared_link_until_it_is_removed():
    played = Played()
    assert played.upload(BEN, plain()).status_code == 403
    played.upload(ANN, plain(RED))
    first = played.row.portrait
    assert "SVG" in played.upload(ANN, b"<svg/>").text and played.row.portrait == first
    played.upload(GM, plain(BLUE))
    assert f"medium.webp?v={played.row.portrait}" in played.get(BEN)
    assert "replaced or removed" in played.post(ANN, "picture", remove=first).text
    seated, shared = f"{played.page}medium.webp", f"{played.shared}medium.webp"
    assert looks(played.clients[BEN].get(seated).content, BLUE) and looks(Client().get(shared).content, BLUE)
    assert Client().get(seated).status_code == Played().clients[GM].get(seated).status_code == 404
    SharedLink.objects.all().delete()
    assert Client().get(shared).status_code == 404
    played.post(ANN, "picture", remove=played.row.portrait)
    assert played.clients[BEN].get(seated).status_code == 404 and not StoredFile.objects.exists()


def test_a_portrait_past_the_quota_changes_nothing(settings):
    played = Played()
    settings.SPACE = settings.SPACE | {"SMALLHOURS_CAMPAIGN_PICTURES_MB": 0.0001}
    assert "no more room for pictures" in played.upload(ANN, plain()).text and not played.row.portrait
