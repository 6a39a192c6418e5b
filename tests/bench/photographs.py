from io import BytesIO

from PIL import Image


def photograph(size=(800, 600)):
    file = BytesIO()
    Image.effect_mandelbrot((800, 600), (-2, -1, 1, 1), 30).resize(size).convert("RGB").save(file, "JPEG")
    return file.getvalue()
