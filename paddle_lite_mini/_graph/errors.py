"""How a model's files are refused, and the limits on what they may describe."""

MAX_GRAPH_BYTES = 256 << 20
MAX_JSON_ITEMS = 8_000_000
MAX_OPERANDS = 2_000_000
MAX_VARIABLES = 400_000
MAX_OPS = 200_000
MAX_NESTING = 16
MAX_RANK = 9

#: What Python raises when a file has a thing of the wrong kind, or lacks one.
SIGNS_OF_DAMAGE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class ModelError(ValueError):
    """A model's files are damaged or of another kind, or they need an op that is not supported."""


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ModelError(f"it has {count:,} {what}, and the limit is {limit:,}")
