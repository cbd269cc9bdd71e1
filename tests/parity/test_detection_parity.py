"""The box operations of `vision.ops` on both libraries."""

import paddle as real
import pytest
from nn_oracle import BOOLS, assert_same, evaluate, spellings

import paddle_lite_mini as ours


def boxes(*shape, size=1):
    """Random, overlapping, and with each corner on its own side."""
    return f"x(*{shape}, 2, 2).abs().cumsum(-2).flatten(-2) * {size}"


REGIONS = "t([[1., 2, 14, 9], [-3, 4, 5, 30], [6, 6, 7, 6.5], [40, 2, 50, 9]]), t([3, 1], 'int32')"
VARIANCES = ("[0.1, 0.1, 0.2, 0.3]", "x(5, 4).abs()")
CALLS = {
    "prior_box": spellings(
        "ops.prior_box(x(1, 2, 3, 5), x(1, 3, 30, 40), {}, flip={}, clip={},"
        " min_max_aspect_ratios_order={})",
        ("[8.0]", "[8.0, 12], [16.0, 30], [2.0, 1, 0.5, 3]",
            "6.0, None, 2.0, steps=[4.0, 6], offset=0.2"),
        BOOLS,
        BOOLS, BOOLS,
    ),
    "box_coder": [
        *spellings(f"ops.box_coder({boxes(5)}, {{}}, {boxes(3)}, box_normalized={{}})", VARIANCES,
            BOOLS),
        *spellings(
            f"ops.box_coder({boxes(5)}, {{0}}, x({{1[0]}}),"
            " 'decode_center_size', {2}, {1[1]})",
            VARIANCES, (("3, 5, 4", 0), ("5, 3, 4", 1)), BOOLS,
        ),
    ],
    "matrix_nms": spellings(
        f"ops.matrix_nms({boxes(2, 60)}, F.sigmoid(x(2, 3, 60)), "
        "{}, {}, 1.5, {}, {}, {})",
        ("0.1, 0.2, 20, 9", "0.0, 0.0, -1, -1", "9.0, 0.0, 5, 5"), BOOLS, (0, -1), BOOLS,
        ("True", "False, False"),
    ),
    "generate_proposals": spellings(
        "ops.generate_proposals(x(2, 3, 4, 5), x(2, 12, 4, 5), t([[30., 40], [25, 20]]),"
        f" {boxes(4, 5, 3, size=4)}, x(4, 5, 3, 4).abs(){{}},"
        " pixel_offset={}, return_rois_num=True)",
        ("", ", 20, 5", ", -1, -1, 0.9, 4.0, 0.9", ", nms_thresh=0.0", ", min_size=99.0"),
        BOOLS,
    ),
    "distribute_fpn_proposals": spellings(
        f"ops.distribute_fpn_proposals({boxes(30, size=50)}, {{}}, {{}}, t([12, 0, 18], 'int32'))",
        ("2, 5, 4, 224", "1, 9, 3, 64"), BOOLS,
    ),
    "pools": [
        *spellings(
            f"ops.{{}}_pool(x(2, 36, 9, 11), {REGIONS}, {{}}, {{}})", ("roi", "psroi"), (2, 3),
            (1.0, 0.5, 0.3)
        ),
        f"ops.roi_pool(x(2, 3, 9, 11), {REGIONS}, (7, 5))",
        *spellings(f"ops.{{}}(2, 0.5)(x(2, 8, 9, 11), {REGIONS})",
            ("RoIPool", "PSRoIPool", "RoIAlign")),
        f"ops.RoIAlign(2)(x(2, 8, 9, 11), {REGIONS}, False)",
    ],
    "yolo_loss": spellings(
        "ops.yolo_loss(x(2, {0[0]}, 5, 5), F.relu(F.sigmoid(x(2, 9, 4)) - 0.2),"
        " (x(2, 9) > 0).astype('int32'), [20, 30, 60, 50, 70, 120, 130, 90], {0[1]}, {1}, 32{2})",
        ((14, "[1, 3], 2"), (165, "[2, 0, 1], 50")), (0.7, 0.2),
        ("", ", x(2, 9).abs(), False, scale_x_y=1.3"),
    ),
    "read_file": [f"ops.read_file({__file__!r})"],
}  # fmt: skip


@pytest.mark.parametrize("topic", CALLS)
def test_functions(topic):
    for call in CALLS[topic]:
        assert_same(evaluate(ours, call), evaluate(real, call), call)
