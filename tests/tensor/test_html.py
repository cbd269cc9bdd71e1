"""The view that Jupyter shows."""

import base64
import re
import struct
import zlib

import numpy as np
import pytest
from arrays import DTYPES, sample, share, special_values, tensor

import paddle_lite_mini as paddle


def facts(t):
    return dict(re.findall(r">([^<>]+)</span><span>([^<>]+)</span>", t._repr_html_()))


def picture(t):
    caption, data = re.search(r'alt="(.*?)".*?base64,(.*?)"', t._repr_html_()).groups()
    png = base64.b64decode(data)
    width, height = struct.unpack(">2I", png[16:24])
    rows = np.frombuffer(zlib.decompress(png[png.index(b"IDAT") + 4 :]), np.uint8)
    return caption, rows.reshape(height, -1)[:, 1:].reshape(height, width, 3)


def test_facts():
    t = paddle.to_tensor([[np.nan, -2.5, np.inf], [4.0, np.nan, 0.0]])
    assert facts(t) == {
        "shape": "[2, 3]",
        "dtype": "float32",
        "place": "Place(cpu)",
        "range": "-2.5 to 4",
        "NaN": "2",
        "infinite": "1",
    }
    assert facts(paddle.to_tensor([2**63 - 1, 0]))["range"] == "0 to 9223372036854775807"
    assert facts(paddle.to_tensor([3 + 4j, 1j]))["|range|"] == "1 to 5"
    assert facts(paddle.to_tensor([np.nan]))["range"] == "none finite"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_and_shape(dtype):
    with np.errstate(all="ignore"):
        specials = special_values(dtype)
    for shape in [(), (0,), (2, 0, 3), (1, 1), (40,), (5, 8), (9, 9, 3), (2, 3, 8, 8), (2,) * 9]:
        assert facts(tensor(np.resize(specials, shape)))["shape"] == str(list(shape))


def test_heat_map_brightens_with_the_value_and_marks_nan():
    caption, pixels = picture(paddle.to_tensor([[0.0, 1.0, 2.0, 3.0, np.nan]]))
    assert caption == "heat map"
    assert (np.diff(pixels[0, :4].sum(-1, dtype=int)) > 0).all()
    assert pixels[0, 4].argmax() == 0


def test_images_in_either_channel_order():
    image = sample("uint8", (10, 12, 3))
    batch = (image / 255).transpose(2, 0, 1)[None]
    for array, expected_caption in [(image, "image"), (batch, "image of [0, …]")]:
        caption, pixels = picture(tensor(array))
        assert caption == expected_caption
        assert (pixels == image).all()


def test_names_are_escaped():
    t = type("<i>", (paddle.Tensor,), {})([1.0])
    t.name = '<script>alert("x")</script>'
    assert "<script" not in t._repr_html_() and "<i>" not in t._repr_html_()
    assert "&lt;script&gt;" in t._repr_html_()


@pytest.mark.usefixtures("print_options")
@pytest.mark.parametrize("shape", [(10**13,), (10**6, 10**6, 3), (30,) * 9])
def test_a_huge_tensor_is_sampled_whatever_the_print_options(shape):
    paddle.set_printoptions(threshold=10**18, edgeitems=10**6)
    t = share(np.broadcast_to(np.float32(1.5), shape))
    assert len(t._repr_html_()) < 100_000
    assert facts(t)["sampled"].endswith(f" of {t.size:,}")
