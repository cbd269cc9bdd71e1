"""`vision.transforms` on both libraries, for each kind of image."""

import random

import numpy as np
import paddle as real
import pytest
from core_oracle import eval_strictly
from PIL import Image

import paddle_lite_mini as ours

# Smooth, as photographs are, with noise so that no two pixels need agree by chance.
ROWS, COLUMNS, CHANNELS = np.indices((37, 50, 3))
PIXELS = 125 + 110 * np.sin(ROWS / 7 + COLUMNS / (4 + 3 * CHANNELS) + CHANNELS)
PIXELS = (PIXELS + np.random.default_rng(0).uniform(-15, 15, PIXELS.shape)).astype("uint8")
KINDS = {
    "pillow": lambda library: Image.fromarray(PIXELS),
    "gray pillow": lambda library: Image.fromarray(PIXELS[..., 0]),
    "array": lambda library: PIXELS.copy(),
    "tensor": lambda library: library.to_tensor(PIXELS.transpose(2, 0, 1) / np.float32(255)),
}
CORNERS = "[[0, 0], [49, 0], [49, 36], [0, 36]], [[3, 2], [45, 5], [47, 30], [6, 35]]"

# By the kinds of image for which Paddle does what its documentation says.
CALLS = {
    tuple(KINDS): [
        *(f"resize(img, {size}, {mode!r})" for size in (20, (61, 23)) for mode in ("nearest",
            "bilinear", "bicubic")),
        "Resize(24)(img)", "crop(img, 3, 5, 10, 20)", "center_crop(img, 12)",
        "CenterCrop((11, 15))(img)",
        "hflip(img)", "vflip(img)", "pad(img, 2)", "pad(img, (1, 2), 0, 'edge')",
        "Pad([1, 2, 3, 4], padding_mode='reflect')(img)", "to_tensor(img)",
        "adjust_brightness(img, 1.4)", "adjust_contrast(img, 0.6)", "adjust_hue(img, 0.2)",
        "BrightnessTransform(0.5)(img)", "ContrastTransform(0.5)(img)",
        "HueTransform([0.1, 0.1])(img)",
        "to_grayscale(img)", "Grayscale(3)(img)", "RandomHorizontalFlip(1.0)(img)",
        "RandomVerticalFlip(0.0)(img)",
        "RandomVerticalFlip(1.0)(img)", "RandomCrop(20)(img)", "RandomCrop((45, 20), 2, True)(img)",
        "RandomResizedCrop(16, (1, 1), (1.35, 1.35))(img)", "RandomResizedCrop(16, (2, 2))(img)",
        f"perspective(img, {CORNERS})", f"perspective(img, {CORNERS}, 'bilinear')",
        "RandomPerspective(1.0, 0.0)(img)", "Transpose()(img)", "RandomErasing(0.0)(img)",
        "Compose([Resize(30), CenterCrop(24), ToTensor(), Normalize(0.5, 0.2)])(img)",
        "Resize(9, keys=['image'])((img, 1, 2))[0]",
    ],
    ("pillow", "array", "tensor"): [
        "rotate(img, 20)", "rotate(img, -70, 'bilinear')", "rotate(img, 25, expand=True)",
        "RandomRotation(40)(img)",
    ],
    ("pillow", "gray pillow", "tensor"): [
        "affine(img, 20, (3, -2), 1.2, (10, 5))", "affine(img, 9, (0, 0), 0.7, 8, 'bilinear')",
        "RandomAffine(30, (0.1, 0.2), (0.8, 1.2), 10)(img)", "SaturationTransform(0.5)(img)",
        "ColorJitter(0.4, 0.4, 0.4)(img)", "functional.adjust_saturation(img, 1.5)",
    ],
    ("pillow", "array"): [
        "resize(img, (20, 70), 'lanczos')", "pad(img, 3, (1, 2, 3))", "pad(img, 3, 0, 'symmetric')",
        "ToTensor('HWC')(img)", "normalize(img, [1, 2, 3], [4, 5, 6], 'HWC', True)",
        "Compose([Transpose(), Normalize([1, 2, 3], 2)])(img)", "erase(img, 1, 2, 3, 4, 7)",
        "rotate(img, 30, 'bilinear', False, (10, 5), (1, 2, 3))",
    ],
    ("pillow",): [
        "affine(img, -40, (0, 0), 0.7, 8, 'bilinear', 0, (10, 20))",
        "resize(img, 20, 'box')", "resize(img, 20, 'hamming')",
        "crop(img, -2, 40, 9, 20)",
    ],
    ("array",): ["adjust_brightness(img.astype('float32'), 1.2)"],
    ("array", "tensor"): ["resize(img, (20, 23), 'area')", "resize(img, (50, 70), 'area')"],
    ("tensor",): ["erase(img, 1, 2, 3, 4, 0.5)", "pad(img, 1, 0.5)"],
}  # fmt: skip


def run(library, kind, call):
    random.seed(1)
    return eval_strictly(
        library, call, {**vars(library.vision.transforms), "img": KINDS[kind](library)}
    )


@pytest.mark.parametrize(
    ("kind", "call"), [(kind, call) for kinds in CALLS for kind in kinds for call in CALLS[kinds]]
)
def test_transforms(kind, call):
    actual, expected = run(ours, kind, call), run(real, kind, call)
    assert type(actual).__name__ == type(expected).__name__
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    # OpenCV computes in fixed point: it may be a level off, and a step of its 256 hues is 6 more.
    level = 1 if expected.dtype == np.uint8 else 1 / 255 / 0.2
    tolerance = (7 if "hue" in call.lower() else 1) * level * 1.001 if kind == "array" else 1e-5
    np.testing.assert_allclose(actual.astype(float), expected, 1e-5, tolerance)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "1", "CMYK", "I;16", "F"])
def test_pillows_images_keep_their_mode(mode):
    image = Image.fromarray(PIXELS[..., 0]).convert(mode)
    padded = ours.vision.transforms.pad(image, 2, padding_mode="edge")
    back = ours.vision.transforms.center_crop(padded, (37, 50))
    assert (back.mode, back.tobytes(), back.getpalette()) == (
        mode,
        image.tobytes(),
        image.getpalette(),
    )


def test_decode_jpeg_gives_pillows_pixels(tmp_path):
    """Paddle's own needs a GPU."""
    ops, path = ours.vision.ops, tmp_path / "photograph.jpg"
    Image.fromarray(PIXELS).save(path)
    data = ops.read_file(path)
    with Image.open(path) as image:
        np.testing.assert_array_equal(ops.decode_jpeg(data).numpy().transpose(1, 2, 0), image)
    assert ops.decode_jpeg(data, "gray").shape == [1, 37, 50]
    with pytest.raises(ValueError, match="does not hold a whole JPEG file"):
        ops.decode_jpeg(data[:700])


def test_a_transform_of_ones_own_gets_its_keys_and_params():
    def result(library):
        class Shift(library.vision.transforms.BaseTransform):
            def _get_params(self, inputs):
                return len(inputs)

            def _apply_image(self, img):
                return img + self.params

            def _apply_boxes(self, boxes):
                return boxes - self.params

        return Shift()(10), Shift().keys, Shift(("boxes", "image"))((10, 20, 30, 40))

    assert result(ours) == result(real)
