"""The two examples with published weights. They download about 230 MB on the first run."""

import runpy
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import skimage.data
from huggingface_hub import hf_hub_download
from processes import run_python, start_python

EXAMPLES = Path(__file__).parents[2] / "examples"
SEARCH, CLASSIFY = EXAMPLES / "semantic_search.py", EXAMPLES / "classify_photograph.py"


@pytest.mark.filterwarnings("error:set_state_dict")
def test_embeddings_match_the_onnx_export():
    example = runpy.run_path(str(SEARCH))
    ids, mask = example["tokenize"]([*example["SENTENCES"], "Hi", "A longer one, padded. " * 9])
    session = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    )
    feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
    tokens = session.run(None, {name: tensor.numpy() for name, tensor in feed.items()})[0]
    expected = (tokens * mask.numpy()[..., None]).sum(1)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)

    model = example["load_model"]()
    assert (model(ids, mask).numpy() * expected).sum(1).min() > 0.9999
    assert (model.to("bfloat16")(ids, mask).numpy() * expected).sum(1).min() > 0.999


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_search_finds_the_sentence_about_dough(dtype):
    assert "Knead the dough" in run_python(SEARCH, "--dtype", dtype).splitlines()[0]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_the_cat_is_recognised(dtype):
    assert " cat" in run_python(CLASSIFY, "--dtype", dtype).splitlines()[0]


def test_a_photograph_from_a_file():
    assert "espresso" in run_python(CLASSIFY, Path(skimage.data.data_dir) / "coffee.png")


def test_a_file_that_is_no_photograph_is_refused():
    assert start_python(CLASSIFY, __file__).stderr.startswith("Cannot read the photograph")
