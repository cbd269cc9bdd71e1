"""Faults that other engines have had, tried on PP-OCRv4's trained detector and recogniser."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from paddle_lite_mini import inference

SHAPES = {
    "det": [(1, 3, 96, 160), (2, 3, 128, 64), (1, 3, 32, 32), (3, 3, 64, 96)],
    "rec": [(1, 3, 48, 120), (2, 3, 48, 57), (1, 3, 48, 16), (3, 3, 48, 81)],
}


@pytest.fixture(scope="module", params=SHAPES)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def predictor(models, kind):
    return inference.create_predictor(inference.Config(models / f"ch_PP-OCRv4_{kind}_infer"))


@pytest.fixture(scope="module")
def batches(picture, kind):
    """Parts of the picture's first line, since on noise the detector gives only zeros."""
    pixels = np.asarray(Image.open(picture), "float32").transpose(2, 0, 1) / 127.5 - 1
    return [
        np.stack([pixels[:, 50:, 40 + 90 * row :][:, :height, :width] for row in range(rows)])
        for rows, _, height, width in SHAPES[kind]
    ]


def predict(predictor, batch):
    predictor.get_input_handle("x").copy_from_cpu(batch)
    predictor.run()
    predictor.try_shrink_memory()
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()


def test_a_b_a_gives_the_bits_of_a_again(predictor, batches):
    first = predict(predictor, batches[0])
    assert first.max() > 0.5
    for other in batches[1:]:
        predict(predictor, np.full_like(other, np.nan))
        np.testing.assert_array_equal(predict(predictor, batches[0]), first)


def test_a_row_of_a_batch_equals_its_sample_alone(predictor, batches):
    for row, sample in zip(predict(predictor, batches[-1]), batches[-1], strict=True):
        np.testing.assert_allclose(row, predict(predictor, sample[None])[0], atol=1e-4)


def test_a_gpu_matches_the_cpu_and_copies_nothing_back(models, kind, predictor, batches):
    config = inference.Config(models / f"ch_PP-OCRv4_{kind}_infer")
    config.enable_use_gpu(0, "opencl:0")
    on_device, expected = inference.create_predictor(config), predict(predictor, batches[0])
    assert expected.max() > 0.5
    actual = predict(on_device, batches[0])
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-4 * expected.max())
    assert on_device._session.model.engine.ops.count("transfer") == 1  # the input


@pytest.mark.parametrize("share", [lambda first: first, inference.Predictor.clone])
def test_threads_run_different_shapes_at_once(predictor, batches, share):
    expected = [predict(predictor, batch) for batch in batches]
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda batch: predict(share(predictor), batch), batches * 5)
        for actual, wanted in zip(results, expected * 5, strict=True):
            np.testing.assert_array_equal(actual, wanted)
