"""Unchanged OCR packages read the same text here as on Paddle, and so does the example."""

import json
from pathlib import Path

import numpy as np
import pytest
from processes import run_python, start_python

EXAMPLE = Path(__file__).parents[2] / "examples" / "read_text.py"

OFFLINE = """
import json, sys

def stay_offline(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(f"the client tried the network: {arguments}")

sys.addaudithook(stay_offline)
"""
RAPIDOCR = """
from rapidocr_paddle import RapidOCR

boxes, texts, scores = zip(*RapidOCR()(sys.argv[1])[0])
"""
PADDLEOCR = """
import paddle
from paddleocr import PaddleOCR

(page,) = PaddleOCR(
    text_detection_model_name="PP-OCRv4_mobile_det",
    text_detection_model_dir=sys.argv[2] + "/det",
    text_recognition_model_name="PP-OCRv4_mobile_rec",
    text_recognition_model_dir=sys.argv[2] + "/rec",
    use_doc_orientation_classify=False,
    use_doc_unwarping=False,
    use_textline_orientation=False,
    enable_mkldnn=paddle.__name__ != "paddle",  # the default, which Paddle 3.3.1 fails with
).predict(sys.argv[1])
boxes, texts, scores = page["rec_boxes"].tolist(), page["rec_texts"], page["rec_scores"]
"""
REPORT = """
import paddle

print(json.dumps([paddle.__name__, texts, boxes, [float(score) for score in scores]]))
"""


def squeezed(texts):
    """These models were trained on Chinese, and drop some spaces."""
    return [text.replace(" ", "") for text in texts]


@pytest.mark.parametrize("client", [RAPIDOCR, PADDLEOCR], ids=["rapidocr", "paddleocr"])
def test_a_client_reads_what_it_reads_on_paddle(client, picture, lines, described_models, tmp_path):
    script = tmp_path / "client.py"
    script.write_text(OFFLINE + client + REPORT)
    offline = {
        "PADDLE_PDX_DISABLE_MODEL_SOURCE_CHECK": "True",
        "PADDLE_PDX_CACHE_HOME": str(tmp_path),
        "HF_HUB_OFFLINE": "1",
    }

    def read(*launcher):
        printed = run_python(*launcher, script, picture, described_models, **offline)
        return json.loads(printed.splitlines()[-1])

    library, texts, boxes, scores = read("-m", "paddle_lite_mini", "run")
    real_library, real_texts, real_boxes, real_scores = read()

    assert (library, real_library) == ("paddle_lite_mini", "paddle")
    assert texts == real_texts
    assert squeezed(texts) == squeezed(lines)
    np.testing.assert_allclose(boxes, real_boxes, atol=1)
    np.testing.assert_allclose(scores, real_scores, atol=1e-3)


def test_the_example_reads(picture, lines, models, characters, described_models, tmp_path):
    edited = tmp_path / "keys.txt"
    edited.write_text(" \r\n" + characters.read_text("utf-8").replace("\n", " \r\n"), "utf-8-sig")
    for arguments in ([described_models], [models, "--characters", edited]):
        assert run_python(EXAMPLE, *arguments, picture).splitlines() == lines


def test_the_example_says_what_is_wrong(picture, models, tmp_path):
    def complaint(*arguments):
        return start_python(EXAMPLE, *arguments).stderr.removeprefix("Cannot read the text: ")

    assert complaint(tmp_path, picture).startswith(f"{tmp_path} has 0 folders with 'det'")
    assert complaint(models, picture).endswith("has no inference.yml, so give --characters\n")
    assert complaint(models, picture, "--characters", __file__).endswith("the recogniser's\n")
