"""PDFs and pictures."""

import io
import tarfile

import pillow_heif
import pytest
from pdfs import pdf
from PIL import Image

from grader.errors import InputError
from grader.previews import Page, Preview

pillow_heif.register_heif_opener()


def drawn(previews, file, page=0):
    """Also checks that it has the size which the preview promised."""
    image = Image.open(io.BytesIO(previews.picture(file, page)), formats=["JPEG"])
    promised = previews.of(file).pages[page]
    assert image.size == (promised.width, promised.height)
    return image


def near(*colour):
    return pytest.approx(colour, abs=12)


def test_a_pdf_says_where_answers_start(previews, saved):
    file = saved("a.pdf", pdf([["Ada", "1.1 Bayes", "1.2 Tartan"], ["Text.", "", "(b) No"]]))
    assert previews.of(file) == Preview(
        [
            Page(1300, 1682, {"1.1": pytest.approx(83 / 792, abs=0.003)}),
            Page(1300, 1682, {"1.2b": pytest.approx(103 / 792, abs=0.003)}),
        ]
    )
    assert drawn(previews, file, 1).convert("L").crop((140, 215, 240, 245)).getextrema()[0] < 60
    for page in (-1, 2):
        with pytest.raises(InputError, match="has no page"):
            previews.picture(file, page)


def test_rotation_turns_the_page_and_its_starts(previews, saved):
    file = saved("a.pdf", pdf([["1.1 Bayes"]], page_keys="/Rotate 90"))
    assert drawn(previews, file).size == (1300, 1005)
    assert previews.of(file).pages[0].starts == {"1.1": pytest.approx(72 / 612, abs=0.005)}


def test_annotations_and_filled_forms_are_drawn(previews, saved):
    square = "<< /Subtype /Square /Rect [0 0 306 396] /IC [1 0 0] /C [1 0 0] >>"
    field = (
        "<< /Subtype /Widget /FT /Tx /T (a) /V (WWWW) /Rect [306 692 612 792] "
        "/DA (/Helv 60 Tf 0 g) >>"
    )
    content = pdf(
        [[]], page_keys=f"/Annots [{square} {field}]", catalog_keys="/AcroForm << /Fields [] >>"
    )
    image = drawn(previews, saved("a.pdf", content))
    assert image.getpixel((300, 1300)) == near(255, 0, 0)
    assert image.convert("L").crop((650, 0, 1300, 210)).getextrema()[0] < 60


def test_a_pdf_is_limited_in_pages_and_in_height(previews, saved):
    many = previews.of(saved("many.pdf", pdf([["x"]] * 101)))
    assert (len(many.pages), many.note) == (100, "Only the first 100 of its 101 pages are shown.")
    long = saved("long.pdf", pdf([["x"]], page_keys="/MediaBox [0 0 100 100000]"))
    assert drawn(previews, long).size == (16, 16000)
    assert previews.of(long).note == "Page 1 is very long, and is shown smaller."


def test_a_pdf_that_cannot_be_opened_says_why(previews, saved):
    key = f"<{'ab' * 32}>"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >> /Root".encode()
    locked = saved("locked.pdf", pdf([["x"]]).replace(b"/Root", lock))
    assert previews.of(locked) == Preview(note="This PDF needs a password.")
    with pytest.raises(InputError, match="needs a password"):
        previews.picture(locked, 0)
    assert previews.of(saved("cut.pdf", pdf([["x"]])[:60])).note == "This PDF is damaged."


def test_content_decides_the_kind(previews, saved, tmp_path):
    report = saved("report.docx", pdf([["x"]]))
    assert len(previews.of(report).pages) == 1
    Image.new("RGB", (30, 20)).save(tmp_path / "photo.pdf", "PNG")
    assert previews.of(tmp_path / "photo.pdf").pages == [Page(30, 20, {})]
    with tarfile.open(tmp_path / "all.tar", "w", format=tarfile.USTAR_FORMAT) as archive:
        archive.add(report, "report.pdf")
    assert "can be downloaded" in previews.of(tmp_path / "all.tar").note


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "webp", "bmp", "tiff", "heic"])
def test_each_kind_of_picture_is_drawn_upright(previews, tmp_path, suffix):
    image = Image.new("RGB", (128, 64), "blue")
    image.paste("red", (0, 0, 64, 64))
    exif = Image.Exif()
    exif[0x0112] = 6  # the left side is the top
    image.save(file := tmp_path / f"a.{suffix}", exif=exif.tobytes())
    shown = drawn(previews, file)
    assert shown.size == ((128, 64) if suffix in ("gif", "bmp") else (64, 128))
    assert shown.getpixel((40, 10)) == near(255, 0, 0)
    assert shown.getpixel((shown.width - 50, shown.height - 10)) == near(0, 0, 255)


@pytest.mark.parametrize(
    ("mode", "value", "grey"),
    [("RGBA", (0, 0, 0, 0), 255), ("LA", (0, 128), 127), ("I;16", 2**15, 128)],
)
def test_transparency_is_white_and_depth_is_scaled(previews, tmp_path, mode, value, grey):
    Image.new(mode, (8, 8), value).save(tmp_path / "a.png")
    assert drawn(previews, tmp_path / "a.png").getpixel((4, 4)) == near(grey, grey, grey)


def test_each_frame_of_a_tiff_is_a_page_and_is_scaled_down(previews, tmp_path):
    second = Image.new("RGB", (3200, 100), "red")
    Image.new("1", (20, 30)).save(file := tmp_path / "a.tif", append_images=[second], save_all=True)
    assert previews.of(file).pages == [Page(20, 30, {}), Page(1600, 50, {})]
    assert drawn(previews, file, 1).getpixel((9, 9)) == near(255, 0, 0)


def test_a_picture_that_is_huge_or_cut_short_says_so(previews, saved, tmp_path):
    Image.effect_noise((200, 200), 50).save(file := tmp_path / "a.jpg")
    whole = file.read_bytes()
    huge = saved("huge.jpg", whole.replace(b"\x00\xc8" * 2, b"\xea\x60" * 2, 1))  # 60,000 a side
    assert previews.of(huge).note == "This picture is too large (the limit is 120 megapixels)."
    with pytest.raises(InputError, match="damaged: image file is truncated"):
        previews.picture(saved("cut.jpg", whole[:5000]), 0)
    assert "damaged" in previews.of(saved("head.jpg", whole[:30])).note
