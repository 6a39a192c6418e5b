"""A program that turns an upload on its standard input into WebP files, or into the cause of its refusal.

It runs by itself, so that a decoder that is slow, greedy or crashes takes no table with it.
"""

import sys
from contextlib import suppress
from io import BytesIO

import msgspec
from msgspec import Struct
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
# The longest side in pixels, and the most bytes. The largest has to fit one value of a campaign file, as base64.
# A first visit to a table fetches the smallest for every character.
SIZES = {"large": (1600, 700_000), "medium": (640, 100_000), "small": (96, 1_500)}
# A JPEG can be decoded at a fraction of its size. The others take up to 16 bytes a pixel.
JPEG_MEGAPIXELS, OTHER_MEGAPIXELS = 64, 25
MEMORY_MEGABYTES = 600

ADVICE = "Choose a JPEG, PNG, WebP or GIF."
DAMAGED = "That picture is damaged or cut short. Save it again, or choose another."
# What people are likely to choose by mistake, by a mark among its first bytes.
OTHER_FORMATS = {
    "a HEIC picture": (b"ftyphei", b"ftyphev", b"ftypmif1"),
    "an AVIF picture": (b"ftypavi",),
    "a video": (b"ftyp",),
    "an SVG drawing": (b"<svg",),
    "a PDF": (b"%PDF-",),
}


class Converted(Struct, frozen=True):
    files: dict[str, bytes]  # by size
    width: int
    height: int


def convert(upload: bytes) -> Converted | str:
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as image:
            # Phones write a JPEG with a depth or brightness map as an MPO.
            limit = JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else OTHER_MEGAPIXELS
            if image.width * image.height > limit * 1_000_000:
                return f"That picture is {image.width:,} × {image.height:,} pixels. The limit is {limit} megapixels."
            picture = _upright(image)
        files = {size: _encoded(picture, size) for size in SIZES}
    except UnidentifiedImageError:
        return _unidentified(upload)
    except MemoryError:
        return f"That picture takes more than {MEMORY_MEGABYTES} MB of memory to read. Choose a smaller copy."
    except Exception:  # Decoders raise many kinds.
        return DAMAGED
    return Converted(files, *picture.size)


def _unidentified(upload: bytes) -> str:
    if upload.startswith((b"\xff\xd8\xff", b"\x89PNG", b"GIF8")) or upload[8:12] == b"WEBP":
        return DAMAGED
    kinds = (kind for kind, marks in OTHER_FORMATS.items() if any(mark in upload[:1000] for mark in marks))
    if kind := next(kinds, None):
        return f"That file is {kind}, which cannot be used here. {ADVICE}"
    return f"That file is {'not a picture, or is in another format' if upload else 'empty'}. {ADVICE}"


def _upright(image: Image.Image) -> Image.Image:
    """The first frame, scaled to the largest size, in sRGB, and without anything that the file said about it."""
    side = SIZES["large"][0]
    scale = min(side / max(image.size), 1)
    image.draft(None, (max(int(image.width * scale), 1), max(int(image.height * scale), 1)))
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
    if image.mode == "I;16":  # `convert` would clip it to white.
        image = image.point(lambda level: level / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    if profile:
        with suppress(ImageCms.PyCMSError):  # Browsers, too, ignore a broken profile.
            ImageCms.profileToProfile(image, BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    return Image.frombytes(mode, image.size, image.tobytes())


def _encoded(picture: Image.Image, size: str) -> bytes:
    side, most = SIZES[size]
    # A face is usually above the middle.
    picture = ImageOps.fit(picture, (side, side), centering=(0.5, 0.25)) if size == "small" else picture.copy()
    while True:
        picture.thumbnail((side, side), Image.Resampling.LANCZOS)
        for quality in (80, 60, 40):
            picture.save(file := BytesIO(), "WEBP", quality=quality, method=2)
            if file.tell() <= most:
                return file.getvalue()
        side = side * 3 // 4


if __name__ == "__main__":
    if sys.platform == "linux":  # Elsewhere the limits on pixels are the only cap.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MEGABYTES * 1_000_000,) * 2)
    Image.MAX_IMAGE_PIXELS = None  # `convert` has lower limits, and names them.
    sys.stdout.buffer.write(msgspec.msgpack.encode(convert(sys.stdin.buffer.read())))
