import msgspec
import pytest
from django.http import Http404

from rules.core.refusal import Refusal
from tables.campaigns.models import Campaign
from tables.lobby import seats
from tables.pictures import album, converter
from tables.pictures.models import Picture, StoredFile
from tests.tables.photos import BLUE, RED, looks, plain

pytestmark = pytest.mark.django_db


def campaign_with(**colours):
    campaign = Campaign.objects.create(game="nightcrawl")
    for owner, colour in colours.items():
        album.keep(campaign.pk, owner, converter.convert(plain(colour)))
    return campaign.pk


def shows(campaign, owner, colour):
    return looks(album.serve(campaign, owner, "medium").content, colour)


def test_replacing_moving_removing_and_deleting_the_campaign_leave_no_file():
    campaign, other = campaign_with(a=RED, b=RED, c=RED), campaign_with(a=RED)
    album.keep(campaign, "a", converter.convert(plain(BLUE)))
    album.move(campaign, "a", "b")
    assert shows(campaign, "b", BLUE) and shows(other, "a", RED) and StoredFile.objects.count() == 9
    album.remove(campaign, "c")
    assert StoredFile.objects.count() == 6
    seats.delete(Campaign.objects.get(pk=campaign))
    assert StoredFile.objects.count() == 3


@pytest.mark.parametrize(("owner", "size"), [("b", "small"), ("a", "huge"), ("a", "\0")])
def test_what_is_not_there_is_not_found(owner, size):
    with pytest.raises(Http404):
        album.serve(campaign_with(a=RED), owner, size)


@pytest.mark.parametrize("scope", ["CAMPAIGN", "SERVER"])
def test_a_full_quota_names_its_setting_and_keeps_the_old_picture(settings, scope):
    campaign, setting = campaign_with(a=RED), f"SMALLHOURS_{scope}_PICTURES_MB"
    settings.SPACE = settings.SPACE | {setting: (Picture.objects.get().size + 50) / 1e6}
    for owner, size in (("b", (120, 160)), ("a", (1600, 1600))):
        with pytest.raises(Refusal, match=setting):
            album.keep(campaign, owner, converter.convert(plain(BLUE, size)))
    assert shows(campaign, "a", RED)
    album.keep(campaign, "a", converter.convert(plain(BLUE)))
    assert shows(campaign, "a", BLUE)


def test_a_packed_picture_is_converted_again():
    file = msgspec.json.encode(list(album.packed(campaign_with(a=RED, b=BLUE), ["b"])))
    unpacked = album.unpack(msgspec.json.decode(file, type=list[album.PackedPicture]))
    assert list(unpacked) == ["b"] and looks(unpacked["b"].files["small"], BLUE)
    with pytest.raises(Refusal, match=r"page-1.*SVG"):
        album.unpack([album.PackedPicture("page-1", b"<svg/>")])
