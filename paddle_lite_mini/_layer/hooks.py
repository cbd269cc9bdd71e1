"""Functions that run before or after a Layer's forward."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeAlias

Hook: TypeAlias = Callable[..., Any]
Hooks: TypeAlias = "OrderedDict[HookRemoveHelper, Hook]"


class HookRemoveHelper:
    """The handle of one registered hook, and its key among the layer's hooks."""

    def __init__(
        self,
        hooks: Hooks,
        hook: Hook,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> None:
        if not callable(hook):
            raise TypeError(f"a hook must be callable, and {hook!r} is not")
        self._hooks = hooks
        self.with_kwargs, self.always_call = with_kwargs, always_call
        hooks[self] = hook
        hooks.move_to_end(self, last=not prepend)

    def remove(self) -> None:
        """Stop calling the hook."""
        self._hooks.pop(self, None)


def call_with_hooks(layer: Any, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Run the layer's forward between its hooks, which may remove themselves meanwhile."""
    pending = list(layer._forward_post_hooks.items())

    def run_post_hook(handle: HookRemoveHelper, hook: Hook) -> Any:
        if handle.with_kwargs:
            return hook(layer, inputs, kwargs, outputs)
        return hook(layer, inputs, outputs)

    outputs = None
    try:
        for handle, hook in list(layer._forward_pre_hooks.items()):
            if handle.with_kwargs:
                inputs, kwargs = hook(layer, inputs, kwargs) or (inputs, kwargs)
            elif (changed := hook(layer, inputs)) is not None:
                inputs = changed if isinstance(changed, tuple) else (changed,)
        outputs = layer.forward(*inputs, **kwargs)
        while pending:
            if (changed := run_post_hook(*pending.pop(0))) is not None:
                outputs = changed
    finally:
        for handle, hook in pending:
            if handle.always_call:
                run_post_hook(handle, hook)
    return outputs
