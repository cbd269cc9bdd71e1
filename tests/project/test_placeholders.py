"""Under the alias, training-only names can be imported and subclassed, and using them raises."""

from processes import run_code

PRELUDE = """
import paddle_lite_mini
paddle_lite_mini.install_as_paddle()
import paddle
"""


def run_aliased(code):
    return run_code(PRELUDE + code).splitlines()


def test_every_form_of_import_gives_one_object():
    assert run_aliased("""
by_attribute = paddle.distributed.fleet.meta_parallel.PipelineLayer
import paddle.distributed.fleet.meta_parallel as parallel
from paddle.distributed.fleet.meta_parallel import PipelineLayer, _private
from paddle.optimizer.lr import *
from paddle.incubate.distributed.models import moe
assert by_attribute is parallel.PipelineLayer is PipelineLayer
print(PipelineLayer)
""") == ["<paddle.distributed.fleet.meta_parallel.PipelineLayer, which is not offered>"]


def test_using_one_says_that_training_is_not_offered():
    messages = run_aliased("""
class Schedule(paddle.optimizer.lr.LRScheduler):
    def __init__(self):
        pass

class Function(paddle.autograd.PyLayer):
    pass

for use in paddle.amp.GradScaler, Schedule, Function.apply, paddle.grad, paddle.static.Program:
    try:
        use()
    except NotImplementedError as error:
        print(error)
""")
    names = [
        "amp.GradScaler",
        "optimizer.lr.LRScheduler",
        "autograd.PyLayer",
        "grad",
        "static.Program",
    ]
    for name, message in zip(names, messages, strict=True):
        assert f"does not offer paddle.{name}: training is not offered" in message


def test_one_serves_as_a_class():
    assert run_aliased("""
import inspect, typing
from paddle.distributed.fleet.meta_parallel import PipelineLayer

class Model(paddle.nn.Layer, metaclass=type("Tracker", (type(paddle.nn.Layer),), {})):
    pass

class Pipe(Model, PipelineLayer):
    pass

def train(a: typing.Optional[PipelineLayer], b: PipelineLayer | None, c: int | PipelineLayer):
    pass

inspect.stack()  # which looks at every module
print(issubclass(Pipe, PipelineLayer), issubclass(Model, PipelineLayer))
print(isinstance(Model(), (PipelineLayer, paddle.DataParallel)))
""") == ["True False", "False"]


def test_what_is_offered_works_by_any_path():
    assert run_aliased("""
from paddle.amp.auto_cast import amp_state, auto_cast
from paddle.distributed.parallel import ParallelEnv
from paddle.base.dygraph import base

with paddle.amp.auto_cast(False), auto_cast(False), base.no_grad():
    print(paddle.is_grad_enabled(), ParallelEnv().nranks, paddle.base.core.is_compiled_with_xpu())
""") == ["False 1 False"]


def test_probes_fail():
    assert run_aliased("""
for statement in [
    "from paddle.incubate.nn.functional import fused_gate_attention",
    "import paddle.incubate.nn.memory_efficient_attention",
    "from paddle._C_ops import fused_rms_norm_ext",
    "from paddle.nn.functional.flash_attention import flash_attention",
    "import fused_ln",
]:
    try:
        exec(statement)
    except ImportError:
        print("absent")
print(hasattr(paddle.distributed.fleet.fleet, "_hcg"), hasattr(paddle, "optimizers"))
""") == ["absent"] * 5 + ["False False"]


def test_the_internals_that_loaders_of_weights_use():
    assert run_aliased("""
import numpy as np
from paddle.base.framework import _current_expected_place, use_pir_api
from paddle.common_ops_import import convert_dtype
from paddle.distribution.gumbel import Gumbel
from paddle.io.dataloader.collate import default_collate_fn

assert paddle.core.eager.Tensor is paddle.Tensor and Gumbel is paddle.distribution.Gumbel
assert paddle.framework.core.VarDesc.VarType.FP16 is paddle.float16
assert paddle.paddle is paddle and paddle.amp.amp_state() is None
assert default_collate_fn is paddle.io.default_collate_fn
assert isinstance(_current_expected_place(), paddle.core.CPUPlace) and use_pir_api() is True

weight, bits = paddle.nn.Linear(1, 1).bias, np.array([16256], "uint16")
loaded = paddle.Tensor(bits, zero_copy=True)
assert loaded.place._equals(weight.place)
weight.get_tensor()._share_data_with(loaded.value().get_tensor())
loaded.value().get_tensor()._clear()
print(weight.tolist(), convert_dtype(weight.dtype), loaded.shape)
print(weight._to(dtype="float64") is weight, weight.dtype)
""") == ["[1.0] uint16 [0]", "True paddle.float64"]
