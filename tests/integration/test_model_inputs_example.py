from pathlib import Path

import pytest
import skimage.data
from processes import run_python, start_python

EXAMPLE = Path(__file__).parents[2] / "examples" / "model_inputs.py"
GREY_PHOTOGRAPH = Path(skimage.data.data_dir) / "coins.png"


@pytest.mark.parametrize(
    ("arguments", "shape"),
    [([], "[512, 512, 3]"), ([GREY_PHOTOGRAPH, "--sentence", "très long " * 600], "[303, 384, 3]")],
    ids=["defaults", "a grey file and a long sentence"],
)
def test_real_inputs_agree_with_numpy(arguments, shape):
    output = run_python(EXAMPLE, *arguments)
    assert f"{shape} paddle.float16" in output
    assert "[30522, 384] paddle.bfloat16" in output
    assert output.count("same bits as NumPy: True") == 3


def test_a_file_that_is_no_photograph():
    result = start_python(EXAMPLE, __file__)
    assert result.returncode == 1
    assert result.stderr.startswith("Cannot read the photograph")
