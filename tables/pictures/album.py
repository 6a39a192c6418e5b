"""A campaign's pictures: converting, keeping, serving and packing them. The caller checks who is asking."""

import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from secrets import token_hex
from threading import Lock
from typing import IO, Annotated

import msgspec
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from rules.core.refusal import Refusal, require
from tables.campaigns import space
from tables.campaigns.models import Campaign
from tables.limits.long_work import one_at_a_time, steps
from tables.pictures import converter
from tables.pictures.converter import SIZES
from tables.pictures.converter import Converted as Converted
from tables.pictures.models import Picture

# With no HEIC among these, an iPhone converts a photo to JPEG as it is chosen.
ACCEPT = "image/jpeg,image/png,image/webp,image/gif"
UPLOAD_LIMIT = 25 * space.MEGABYTE
PICTURE_LIMIT = 500  # in a campaign
# A worker converts one picture at a time, which caps its memory. Together these stay within a proxy's minute.
QUEUE_SECONDS, CONVERSION_SECONDS = 25, 30
CACHED_SECONDS = 7 * 24 * 60 * 60

_converting = Lock()


class PackedPicture(Struct, frozen=True, forbid_unknown_fields=True):
    """A picture as a campaign file or a pack holds it."""

    owner: Annotated[str, Meta(pattern=r"\A[a-z0-9-]{1,40}\Z")]
    data: bytes


def convert(upload: IO[bytes]) -> Converted:
    """Raises a `Refusal` that names the cause. It can take seconds, so call it outside any transaction."""
    if not connection.in_atomic_block:
        connection.close()  # Moves need the pool meanwhile.
    try:
        with one_at_a_time(_converting, QUEUE_SECONDS, "The server is busy with other pictures. Try again shortly."):
            data = upload.read(UPLOAD_LIMIT + 1)
            require(len(data) <= UPLOAD_LIMIT, f"A picture can be up to {UPLOAD_LIMIT // space.MEGABYTE} MB.")
            program = [sys.executable, "-P", converter.__file__]
            run = subprocess.run(program, input=data, stdout=subprocess.PIPE, timeout=CONVERSION_SECONDS, check=True)
    except subprocess.TimeoutExpired:
        raise Refusal("That picture takes too long to read. Choose a smaller copy.") from None
    except subprocess.CalledProcessError:
        raise Refusal("That picture could not be read. It may be damaged, or too large for this server.") from None
    converted: Converted | str = msgspec.msgpack.decode(run.stdout, type=Converted | str)
    if isinstance(converted, str):
        raise Refusal(converted)
    return converted


@transaction.atomic
def keep(campaign: int, owner: str, converted: Converted, version: str = "") -> Picture:
    """Replaces any picture that the owner has. Raises a `Refusal` past a quota.

    It locks the campaign's row, as a move may. So in a transaction that also makes a move, make the move first.
    """
    locked = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign)
    require(locked.first(), "This campaign has been deleted.")
    remove(campaign, owner)
    require_room(campaign, [converted])
    picture = Picture.objects.create(
        campaign_id=campaign,
        owner=owner,
        version=version or new_version(),
        width=converted.width,
        height=converted.height,
        size=_size(converted),
    )
    for name, content in converted.files.items():
        default_storage.save(picture.file_name(name), ContentFile(content))
    return picture


def require_room(campaign: int, pictures: Collection[Converted]) -> None:
    if pictures:
        own, too_many = Picture.objects.filter(campaign=campaign), f"A campaign holds at most {PICTURE_LIMIT} pictures."
        require(own.count() + len(pictures) <= PICTURE_LIMIT, f"{too_many} Remove one first.")
        space.PICTURES.require_room(sum(map(_size, pictures)), own, Picture.objects.all())


def new_version() -> str:
    return token_hex(6)


def remove(campaign: int, owner: str) -> None:
    Picture.objects.filter(campaign=campaign, owner=owner).delete()


@transaction.atomic
def move(campaign: int, owner: str, new_owner: str) -> None:
    """Give a picture to another owner, in place of any that it has."""
    if owner != new_owner and (picture := Picture.objects.filter(campaign=campaign, owner=owner)).exists():
        remove(campaign, new_owner)
        picture.update(owner=new_owner)


def serve(campaign: int, owner: str, size: str) -> HttpResponse:
    """Browsers keep it, so its address should carry its version."""
    try:
        content = _read(get_object_or_404(Picture, campaign=campaign, owner=owner), size)
    except FileNotFoundError:
        raise Http404 from None
    headers = {"Cache-Control": f"private, max-age={CACHED_SECONDS}", "X-Robots-Tag": "noindex"}
    return HttpResponse(content, "image/webp", headers=headers)


def packed(campaign: int, owners: Collection[str] | None = None) -> Iterator[PackedPicture]:
    for picture in Picture.objects.filter(campaign=campaign).order_by("owner"):
        if owners is None or picture.owner in owners:
            with suppress(FileNotFoundError):  # It has been removed meanwhile.
                yield PackedPicture(picture.owner, _read(picture, "large"))


def unpack(pictures: Iterable[PackedPicture]) -> dict[str, Converted]:
    """By owner. Anyone can write a file, so each picture in one is treated as an upload."""
    pictures = list(pictures)
    require(len(pictures) <= PICTURE_LIMIT, f"A campaign holds at most {PICTURE_LIMIT} pictures.")
    unpacked, size = {}, 0
    for picture in steps(pictures, "Checking the pictures"):
        try:
            converted = unpacked[picture.owner] = convert(BytesIO(picture.data))
        except Refusal as refusal:
            raise Refusal(f"This file's picture for {picture.owner} cannot be used. {refusal}") from None
        size += _size(converted)
        space.PICTURES.require_room(size, Picture.objects.none(), Picture.objects.all())
    return unpacked


def _size(converted: Converted) -> int:
    return sum(map(len, converted.files.values()))


def _read(picture: Picture, size: str) -> bytes:
    if size not in SIZES:
        raise FileNotFoundError(size)
    with default_storage.open(picture.file_name(size)) as file:
        content: bytes = file.read()
    return content
