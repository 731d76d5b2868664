import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from condgen import InputError
from condgen.data import photos
from condgen.data.photos import open_photo

Turn = Image.Transpose
STORED_AS = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


@pytest.fixture(scope="module")
def picture():
    """No two corners are alike."""
    rows, columns = np.mgrid[:64, :96]
    return Image.fromarray(np.dstack([rows * 4, columns * 2.6, rows * 0 + 90]).astype(np.uint8))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_alike(photo, expected, tolerance=6):
    assert (photo.mode, photo.size) == ("RGB", expected.size)
    assert np.abs(np.asarray(photo, float) - expected.convert("RGB")).mean() <= tolerance


@pytest.mark.parametrize("kind", photos.FORMATS)
def test_every_format(picture, kind):
    assert_alike(open_photo(saved(picture, kind)), picture)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_turned_phone_comes_out_upright(picture, kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    exif[ExifTags.Base.Make] = "a phone"
    photo = open_photo(saved(picture.transpose(STORED_AS[orientation]), kind, exif=exif.tobytes()))
    assert_alike(photo, picture)
    assert ExifTags.Base.Make not in photo.getexif()
    assert_alike(open_photo(photo), picture)


@pytest.mark.parametrize(
    ("mode", "kind"), [("L", "JPEG"), ("P", "PNG"), ("CMYK", "JPEG"), ("1", "BMP"), ("LA", "PNG")]
)
def test_colour_modes(picture, mode, kind):
    assert_alike(open_photo(saved(picture.convert(mode), kind)), picture.convert(mode))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_not_clipped(picture, kind):
    deep = Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)
    assert_alike(open_photo(saved(deep, kind)), picture.convert("L"), tolerance=0)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF"])
def test_transparency_lies_on_white(kind):
    assert open_photo(saved(Image.new("RGBA", (8, 8)), kind)).getpixel((4, 4)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("size", "kind", "expected"),
    [((1, 1), "PNG", (1, 1)), ((20000, 1), "PNG", (953, 1)), ((8660, 5774), "JPEG", (960, 640))],
)
def test_extreme_sizes(size, kind, expected):
    photo = open_photo(saved(Image.new("L", size, 200), kind))
    assert photo.size == pytest.approx(expected, abs=8)
    assert photo.getextrema() == ((200, 200),) * 3


def test_any_name_and_any_kind_of_source(picture, tmp_path):
    file = tmp_path / "我的 <b>photo*.txt"
    file.write_bytes(saved(picture, "PNG"))
    with file.open("rb") as opened:
        for source in (file, str(file), opened, io.BytesIO(file.read_bytes()), np.asarray(picture)):
            assert_alike(open_photo(source), picture, tolerance=0)


@pytest.mark.parametrize("kind", photos.FORMATS)
def test_a_cut_off_file_is_refused(picture, kind):
    whole = saved(picture.effect_spread(30).resize((400, 400)), kind)
    with pytest.raises(InputError, match="damaged"):
        open_photo(whole[: len(whole) // 2])


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 not a photo", "not a photo"),
        ("no such file.jpg", "No such file"),
        (42, "not int"),
        (np.zeros((4, 4, 3)), "uint8"),
    ],
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        open_photo(source)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [12_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(picture, side):
    png = saved(picture, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(InputError, match="120 megapixels"):
        open_photo(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(201 * 10**6)
    with pytest.raises(InputError, match="200 MB"):
        open_photo(tmp_path / "huge.jpg")
