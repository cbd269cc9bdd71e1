"""What a model asks about its training job. There is always one process."""

from dataclasses import dataclass

from ._support import not_offered as _not_offered

__all__ = ["ParallelEnv", "Replicate", "Shard", "get_rank", "get_world_size", "is_initialized"]
__getattr__ = _not_offered.missing_name_hook(__name__)


def get_rank(group: None = None) -> int:
    """Always 0."""
    return 0


def get_world_size(group: None = None) -> int:
    """Always 1."""
    return 1


def is_initialized() -> bool:
    """Always False."""
    return False


class ParallelEnv:
    """The job of one process."""

    rank = local_rank = device_id = dev_id = 0
    world_size = nranks = nrings = 1
    current_endpoint = device_type = ""

    @property
    def trainer_endpoints(self) -> list[str]:
        return [self.current_endpoint]


@dataclass(frozen=True)
class Replicate:
    """Says that each process has all of a tensor. Toolkits make these as they load."""


@dataclass(frozen=True)
class Shard:
    """Says that processes divide a tensor along an axis."""

    dim: int
