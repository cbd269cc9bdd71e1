"""Paddle's public names, kept in paddle_names.txt so that only this script needs Paddle.

python -m scripts.paddle_names
"""

import functools
import textwrap
from pathlib import Path
from types import ModuleType

RECORD = Path(__file__).with_suffix(".txt")
NAMESPACES = """
paddle paddle.Tensor paddle.linalg paddle.fft paddle.signal paddle.nn paddle.nn.Layer
paddle.nn.functional paddle.nn.initializer paddle.nn.utils paddle.vision.ops
paddle.vision.transforms paddle.vision.models paddle.io paddle.metric
"""

# What serves only the kinds of work that are not offered.
LEFT_OUT = {
    "gradients and training": """
        ClipGradByGlobalNorm ClipGradByNorm ClipGradByValue Model backward clip_grad_norm_
        clip_grad_value_ grad grad_ gradient inplace_version register_hook retain_grads""",
    "sparse tensors": """
        coalesce cols crows dense_dim get_selected_rows indices is_coalesced nnz rows sparse_dim
        to_dense to_sparse_coo to_sparse_csr values""",
    "static graphs": "block check_shape create_tensor create_variable to_static_state_dict",
    "distributed work": """
        DataParallel class_center_sample full num_shard placements process_mesh
        sharded_state_dict""",
}


def public_names(library: ModuleType) -> dict[str, list[str]]:
    """Each module's `__all__`, and each class's attributes."""
    found = {}
    for path in NAMESPACES.split():
        owner = functools.reduce(getattr, path.split(".")[1:], library)
        names = {*getattr(owner, "__all__", dir(owner))}
        found[path] = sorted(name for name in names if not name.startswith("_"))
    return found


def recorded_names() -> dict[str, list[str]]:
    paragraphs = map(str.split, RECORD.read_text("utf-8").split("\n\n"))
    return {path.removesuffix(":"): names for path, *names in paragraphs}


if __name__ == "__main__":
    import paddle

    listed = (f"{path}: {' '.join(names)}" for path, names in public_names(paddle).items())
    RECORD.write_text("\n\n".join(textwrap.fill(each, 100) for each in listed) + "\n", "utf-8")
