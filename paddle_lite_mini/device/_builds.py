"""Which of Paddle's builds this is. It answers as the plain one for the CPU."""

from .._modes import is_compiled_with_cuda

is_compiled_with_cinn = is_compiled_with_distribute = is_compiled_with_cuda
is_compiled_with_ipu = is_compiled_with_rocm = is_compiled_with_xpu = is_compiled_with_cuda


def is_compiled_with_custom_device(device_type: str) -> bool:
    """Always False."""
    return False


def get_all_custom_device_type() -> list[str]:
    """Always empty: there are no plug-in devices."""
    return []


get_all_device_type = get_available_custom_device = get_all_custom_device_type


def get_cudnn_version() -> None:
    """Always None."""
