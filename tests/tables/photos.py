"""Picture files for tests to upload."""

from io import BytesIO
from random import Random

from PIL import ExifTags, Image, ImageCms

RED, BLUE = (220, 30, 30), (30, 30, 220)


def saved(image, format="PNG", **options):
    image.save(file := BytesIO(), format, **options)
    return file.getvalue()


def plain(colour=RED, size=(120, 160)):
    return saved(Image.new("RGB", size, colour))


def noise(width, height):
    """What compresses worst."""
    return saved(Image.frombytes("RGB", (width, height), Random(0).randbytes(width * height * 3)), compress_level=0)


def phone_photo():
    """12 megapixels, taken upright: red above blue. It is stored on its side, and says where and by whom."""
    image = Image.new("RGB", (4032, 3024), BLUE)
    image.paste(RED, (0, 0, 2016, 3024))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "SECRET"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "SECRET"}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return saved(image, "JPEG", exif=exif, comment="SECRET", xmp=b"<x>SECRET</x>", icc_profile=profile)


def looks(file, colour, at=(0.5, 0.5)):
    image = Image.open(BytesIO(file)).convert("RGB")
    pixel = image.getpixel((int(image.width * at[0]), int(image.height * at[1])))
    return all(abs(one - other) < 16 for one, other in zip(pixel, colour, strict=True))
