import struct
import sys
import zlib
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from rules.core.refusal import Refusal
from tables.pictures import album, converter
from tests.tables.photos import BLUE, RED, looks, noise, phone_photo, plain, saved


def test_a_phones_photo_comes_out_upright_scaled_and_without_metadata():
    converted = album.convert(BytesIO(phone_photo()))
    images = {size: Image.open(BytesIO(file)) for size, file in converted.files.items()}
    assert {size: image.size for size, image in images.items()} == {
        "large": (1200, 1600),
        "medium": (480, 640),
        "small": (96, 96),
    }
    for file in converted.files.values():
        assert looks(file, RED, (0.5, 0.1)) and looks(file, BLUE, (0.5, 0.9))
        # The simple form of WebP, which has the pixels and no other chunk.
        assert file[8:16] == b"WEBPVP8 " and struct.unpack("<I", file[16:20])[0] + 20 >= len(file) - 1


GREY = (128, 128, 128)
SQUARE = Image.new("RGB", (50, 50), RED)


@pytest.mark.parametrize(
    ("file", "colour"),
    [
        (saved(SQUARE.convert("CMYK"), "JPEG"), RED),
        (saved(SQUARE, "JPEG", progressive=True, icc_profile=b"broken"), RED),
        (saved(SQUARE, "JPEG", exif=b"Exif\0\0broken"), RED),
        (saved(SQUARE, "MPO", save_all=True, append_images=[Image.new("RGB", (50, 50))]), RED),
        (saved(SQUARE, "GIF", save_all=True, append_images=[Image.new("RGB", (50, 50))]), RED),
        (saved(SQUARE, "WEBP"), RED),
        (saved(SQUARE.convert("RGBA")), RED),
        (saved(Image.new("I;16", (50, 50), 32768)), GREY),
        (saved(Image.new("LA", (50, 50), (128, 255))), GREY),
        (plain(size=(1, 1)), RED),
        (saved(Image.new("RGB", (9000, 2), RED), "JPEG"), RED),
    ],
    ids=lambda value: "",
)
def test_pictures_as_programs_save_them_keep_their_colour(file, colour):
    assert all(looks(size, colour) for size in converter.convert(file).files.values())


def test_transparency_is_kept():
    large = converter.convert(saved(Image.new("RGBA", (9, 9)))).files["large"]
    assert Image.open(BytesIO(large)).getpixel((4, 4))[3] == 0


def test_even_noise_fits_the_bytes_of_each_size():
    files = converter.convert(noise(1600, 1600)).files
    assert all(len(files[size]) <= most for size, (_, most) in converter.SIZES.items())


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + plain()[24:29]
    return plain()[:12] + header + struct.pack(">I", zlib.crc32(header)) + plain()[33:]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "is empty"),
        (b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (saved(SQUARE, "PDF"), "PDF"),
        (saved(SQUARE, "TIFF"), "another format"),
        (noise(99, 99)[:9000], "cut short"),
        (plain()[:20], "cut short"),
        (claiming(6000, 5000), "6,000 × 5,000 pixels. The limit is 25 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_its_cause(file, cause):
    assert cause in converter.convert(file)


def test_the_limits_on_bytes_pixels_and_time_are_named(monkeypatch):
    with pytest.raises(Refusal, match="up to 25 MB"):
        album.convert(BytesIO(bytes(album.UPLOAD_LIMIT + 1)))
    with pytest.raises(Refusal, match="90,000 × 90,000"):
        album.convert(BytesIO(claiming(90_000, 90_000)))
    monkeypatch.setattr(album, "CONVERSION_SECONDS", 0)
    with pytest.raises(Refusal, match="too long"):
        album.convert(BytesIO(plain()))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_decoder_that_wants_too_much_memory_is_stopped(monkeypatch, tmp_path):
    source = Path(converter.__file__).read_text().replace("MEMORY_MEGABYTES = 600", "MEMORY_MEGABYTES = 100")
    (stricter := tmp_path / "converter.py").write_text(source)
    monkeypatch.setattr(converter, "__file__", str(stricter))
    with pytest.raises(Refusal, match="100 MB of memory"):
        album.convert(BytesIO(claiming(5000, 5000)))
