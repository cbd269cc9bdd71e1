"""Transforms, models and box operations, with no peer."""

import pickle

import numpy as np
import pytest

import paddle_lite_mini as paddle
from paddle_lite_mini.testing import assert_close
from paddle_lite_mini.vision import models, ops, transforms as T

PIXELS = np.random.default_rng(0).integers(0, 256, (6, 6, 3), "uint8")
KINDS = {
    "array": (lambda pixels: pixels, lambda img: img),
    "tensor": (
        lambda pixels: paddle.to_tensor(pixels.transpose(2, 0, 1)),
        lambda img: img.numpy().transpose(1, 2, 0),
    ),
    "batch": (
        lambda pixels: paddle.to_tensor(pixels.transpose(2, 0, 1)[None]),
        lambda img: img[0].numpy().transpose(1, 2, 0),
    ),
}
FRAMED = np.full((8, 8, 3), [1, 2, 3], "uint8")
FRAMED[1:-1, 1:-1] = PIXELS


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        (T.Resize(12, "nearest"), PIXELS.repeat(2, 0).repeat(2, 1)),
        (T.Resize(3, "area"), PIXELS.reshape(3, 2, 3, 2, 3).mean((1, 3)).round().astype("uint8")),
        (T.CenterCrop(2), PIXELS[2:4, 2:4]),
        (T.Pad(1, (1, 2, 3)), FRAMED),
        (T.Pad(2, padding_mode="symmetric"), np.pad(PIXELS, [(2, 2), (2, 2), (0, 0)], "symmetric")),
        (T.RandomHorizontalFlip(1), PIXELS[:, ::-1]),
        (T.RandomAffine((90, 90)), np.rot90(PIXELS, -1)),
        (T.BrightnessTransform((2, 2)), (PIXELS * 2.0).clip(0, 255).astype("uint8")),
        (T.RandomErasing(1, (1, 1), (1, 1), (4, 5, 6)), np.full_like(PIXELS, [4, 5, 6])),
    ],
    ids=lambda value: type(value).__name__,
)
def test_transforms(kind, transform, expected):
    wrap, unwrap = KINDS[kind]
    image, transform = wrap(PIXELS.copy()), pickle.loads(pickle.dumps(transform))
    np.testing.assert_array_equal(unwrap(transform(image)), expected, strict=True)
    np.testing.assert_array_equal(unwrap(image), PIXELS)


def test_a_16_bit_image_keeps_its_values():
    depths = np.array([[0, 40000]], "uint16")
    assert T.to_tensor(depths).tolist() == [[[0, 40000]]]
    assert T.resize(depths, (1, 4), "nearest").tolist() == [[0, 0, 40000, 40000]]


def test_an_array_of_floats_has_a_white_of_255():
    pixels = PIXELS.astype("float32")
    for adjust in (T.adjust_contrast, T.functional.adjust_saturation):
        np.testing.assert_allclose(adjust(pixels, 1), pixels, strict=True)


def test_what_is_no_image_is_refused():
    with pytest.raises(TypeError, match="an image must be"):
        T.Resize(4)("cat.jpg")
    with pytest.raises(ValueError, match="interpolation must be one of"):
        T.resize(PIXELS, 4, "cubic")


def test_pretrained_weights_are_loaded_and_a_new_head_is_used(tmp_path, monkeypatch):
    trained, x = models.shufflenet_v2_x0_25().eval(), paddle.rand([1, 3, 32, 32])
    paddle.save(trained.state_dict(), path := str(tmp_path / "weights.pdparams"))
    monkeypatch.setattr(paddle.utils.download, "get_weights_path_from_url", lambda *_: path)
    model = paddle.vision.shufflenet_v2_x0_25(pretrained=True).eval()
    assert_close(model(x), trained(x), rtol=0, atol=0)
    model._fc = paddle.nn.Linear(512, 3)
    assert pickle.loads(pickle.dumps(model))(inputs=x).shape == [1, 3]
    with pytest.raises(ValueError, match="publishes no weights"):
        models.mobilenet_v1(True, 0.25)


def test_resnet18_has_the_papers_size():
    parameters = models.resnet18().parameters()
    assert sum(p.size for p in parameters if p.trainable) == 11_689_512


def test_decoding_undoes_encoding():
    boxes, anchors = paddle.rand([2, 5, 2, 2]).cumsum(2).flatten(2).unbind()
    variances = [0.1, 0.1, 0.2, 0.2]
    offsets = ops.box_coder(anchors, variances, boxes)
    decoded = ops.box_coder(anchors, variances, offsets, "decode_center_size")
    assert_close(decoded, boxes.unsqueeze(1).expand([5, 5, 4]), rtol=1e-3, atol=1e-3)


def test_matrix_nms_lowers_a_score_by_its_overlap():
    boxes = paddle.to_tensor([[[0.0, 0, 2, 2], [0, 0, 2, 1], [5, 5, 6, 6]]])
    scores = paddle.to_tensor([[[1.0, 0.75, 0.5]]])
    rows, counts, indices = ops.matrix_nms(
        boxes, scores, 0, 0, -1, -1, background_label=-1, return_index=True
    )
    assert (rows[:, 1].tolist(), counts.tolist(), indices.tolist()) == (
        [1, 0.5, 0.375],
        [3],
        [[0], [2], [1]],
    )


def test_bad_settings_are_refused():
    with pytest.raises(NotImplementedError, match="Resize does not define _apply_img"):
        T.Resize(4, keys=["img"])
    with pytest.raises(ValueError, match="prob must be from 0 to 1, not 50"):
        T.RandomHorizontalFlip(50)(PIXELS)


@pytest.mark.parametrize("image", [PIXELS, paddle.ones([4, 6, 6])], ids=["channels last", "RGBA"])
def test_normalize_names_the_channels_that_do_not_fit(image):
    with pytest.raises(ValueError, match=r"3 means, but .* [46] channels in data_format 'CHW'"):
        T.Normalize([0.5] * 3, [0.5] * 3)(image)
