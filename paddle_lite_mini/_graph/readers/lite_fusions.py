"""Takes apart the ops that Paddle Lite's optimiser fused or quantised.

The passes fuse them again. A tensor that Lite would hold as int8 holds the floats that those
stand for.
"""

from __future__ import annotations

from typing import Any

from .legacy import LegacyOp, Slots
from .program import Stored

_COPIES = ("io_copy", "io_copy_once", "layout", "layout_once", "calib", "calib_once")
_CONVOLUTIONS = ("conv2d", "depthwise_conv2d", "conv2d_transpose", "depthwise_conv2d_transpose")

#: For each activation, its attributes and what an op that has fused it may call them.
_ACTIVATIONS = {
    **{name: {} for name in ("relu", "sigmoid", "tanh", "exp", "abs")},
    "gelu": {"approximate": "approximate"},
    "hard_sigmoid": {"slope": "slope", "offset": "offset"},
    "hard_swish": {name: f"hard_swish_{name}" for name in ("threshold", "scale", "offset")},
    "leaky_relu": {"alpha": "leaky_relu_alpha alpha"},
    "prelu": {"mode": "prelu_mode"},
    "relu6": {"threshold": "fuse_brelu_threshold alpha"},
    "swish": {"beta": "swish_scale"},
}


class _Parts:
    """An op, with others before it on its inputs and after it on its result."""

    def __init__(self, op: LegacyOp) -> None:
        self.op, self.ops, self.get = op, [op], op.attributes.get
        self._label = op.label = op.name

    def _part(self, name: str, inputs: Slots, result: list[str], attributes: Any) -> LegacyOp:
        part = LegacyOp(name, inputs, {"Out": result}, attributes)
        part.label = ""
        return part

    def before(self, slot: str, name: str, /, **attributes: Any) -> None:
        given = self.op.inputs[slot]
        self.op.inputs[slot] = made = [f"{given[0]}/{name}"]
        self.ops.insert(0, self._part(name, {"X": given}, made, attributes))
        self.ops[0].label, self.ops[1].label = self._label, ""

    def after(self, name: str, others: Slots | None = None, /, **attributes: Any) -> None:
        outputs = self.ops[-1].outputs
        slot = "Output" if "Output" in outputs else "Y" if "Y" in outputs else "Out"
        result = outputs[slot]
        outputs[slot] = between = [f"{result[0]}/{len(self.ops)}"]
        self.ops.append(self._part(name, {"X": between, **(others or {})}, result, attributes))

    def activate(self, name: str | None) -> None:
        if not name:
            return
        if name not in _ACTIVATIONS:
            self.after("unknown")
            self.ops[-1].label = f"{self._label} (with the activation {name!r})"
            return
        attributes = {
            own: next((value for value in map(self.get, names.split()) if value is not None), None)
            for own, names in _ACTIVATIONS[name].items()
        }
        slopes = self.op.inputs.get("Prelu_alpha") or self.op.inputs.get("Alpha")
        self.after(name, {"Alpha": slopes} if slopes else {}, **attributes)


def _dequantise_weights(parts: _Parts, stored: dict[str, Stored]) -> None:
    name = parts.op.name
    axis = ("transpose" in name) * 1 if name in _CONVOLUTIONS else -1
    for slot, (variable, *_) in list(parts.op.inputs.items()):
        weight = variable.partition("/target_trans")[0]  # a copy for a GPU
        if weight in stored and stored[weight][0] in ("int8", "int16"):
            steps = parts.get(f"{weight}_quant_scale") or parts.get(f"{slot}0_scale")
            if steps := steps or parts.get("weight_scale"):
                own_axis = axis if len(stored[weight][1]) > 1 else -1
                parts.before(slot, "lite.dequantize", steps=steps, axis=own_axis)


def _finish_convolution(parts: _Parts) -> None:
    get = parts.get
    parts.activate(get("act_type") if get("with_act") else "relu" if get("fuse_relu") else None)
    if joined := get("fuse_elementwise_op_type"):
        parts.after("elementwise_add", {"Y": parts.op.inputs["SecondInput"]})
        parts.activate("relu" if joined.startswith("fusion_") else None)
    parts.activate(get("scale_activation_type") and "scale")


def unfused(op: LegacyOp, stored: dict[str, Stored]) -> list[LegacyOp]:
    parts = _Parts(op)
    get, kernel = parts.get, parts.get("__@kernel_type_attr@__") or ""
    _dequantise_weights(parts, stored)
    if op.name in _COPIES:
        op.name, op.inputs = "assign", {"X": op.inputs["Input"]}
        if "_to_int8/" in kernel:
            parts.after("lite.round_to_int8", step=get("scale"))
    elif op.name in _CONVOLUTIONS:
        _finish_convolution(parts)
    elif op.name.startswith("fusion_elementwise_"):
        op.name = op.name.removeprefix("fusion_").removesuffix("_activation")
        parts.activate(get("act_type"))
    elif op.name == "fc":
        op.name = "lite.fc"
    elif get("fuse_greater_than"):
        parts.after("cast", out_dtype=5)
    if get("fuse_scale"):
        parts.after("scale", scale=get("scale"), bias=get("bias"))
    parts.activate(get("activation_type"))
    if get("fuse_scaleact"):
        parts.after("scale", scale=get("scale1"), bias=get("bias1"))
    if "/int8_out/" in kernel or "/int8out/" in kernel:
        (step,) = get("Output0_scale") or get("Out0_scale") or [get("output_scale")]
        parts.after("lite.round_to_int8", step=step)
    return parts.ops
