"""Photos and scans: upright, on white, and no larger than a screen needs."""

import io

import pillow_heif
from PIL import ExifTags, Image, ImageOps

from grader.errors import InputError
from grader.previews.records import MAX_PAGES, Page, Preview, note_on_pages

MAX_WIDTH = 1600
MAX_HEIGHT = 16_000
MAX_MEGAPIXELS = 120
# Pillow knows many more, and would hand EPS to Ghostscript.
_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "HEIF"]

pillow_heif.register_heif_opener(thumbnails=False, decode_threads=2)
Image.MAX_IMAGE_PIXELS = None  # _size has the limit, for every frame


def opened(content: bytes) -> Image.Image | None:
    """None where it is no picture. Only the header is read."""
    try:
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    except OSError:
        return None


def preview(image: Image.Image) -> Preview:
    count = _count(image)
    pages = [Page(*_size(image, index), {}) for index in range(min(count, MAX_PAGES))]
    return Preview(pages, note=note_on_pages(count))


def draw(image: Image.Image, index: int) -> Image.Image | None:
    if index >= _count(image):
        return None
    size = _size(image, index)
    image.draft(None, size[::-1] if _is_sideways(image) else size)  # a JPEG decodes faster smaller
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # converting would clip it to white
        image = image.convert("I").point(lambda value: value / 257)
    if image.has_transparency_data:
        image = image.convert("RGBA")
        white = Image.new("RGB", image.size, "white")
        white.paste(image, mask=image)
        image = white
    return image.convert("RGB").resize(size, reducing_gap=2)


def _count(image: Image.Image) -> int:
    """The other formats' frames are animations, or a camera's second view."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _size(image: Image.Image, index: int) -> tuple[int, int]:
    """Turn to a page, and give the size that it is shown at."""
    if image.format == "TIFF":
        image.seek(index)
    if image.width * image.height > MAX_MEGAPIXELS * 1e6:
        raise InputError(f"This picture is too large (the limit is {MAX_MEGAPIXELS} megapixels).")
    width, height = image.size[::-1] if _is_sideways(image) else image.size
    scale = min(1, MAX_WIDTH / width, MAX_HEIGHT / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _is_sideways(image: Image.Image) -> bool:
    """Pillow gives a TIFF's size as it is once upright."""
    return image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
