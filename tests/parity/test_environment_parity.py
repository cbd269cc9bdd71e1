"""What a script asks about its build, devices and job, against Paddle's build for the CPU."""

import os
import warnings

import paddle as real
import pytest

import paddle_lite_mini as ours

BUILDS = ["cinn", "cuda", "ipu", "rocm", "xpu"]
QUERIES = [
    *[f"{home}.is_compiled_with_{each}()" for each in BUILDS for home in ("p", "p.device")],
    "p.is_compiled_with_custom_device('npu'), p.get_cudnn_version()",
    "p.device.get_all_custom_device_type(), p.device.get_available_custom_device()",
    "p.device.get_all_device_type(), p.amp.is_float16_supported()",
    "p.device.cuda.device_count(), p.device.cuda.empty_cache(), p.cuda.is_available()",
    "[getattr(p.version, n) for n in 'full_version major minor patch rc is_tagged hip'.split()]",
    "[getattr(p.version, n)() for n in 'cuda cudnn nccl xpu cinn tensorrt'.split()]",
    "(e := p.distributed.ParallelEnv()).rank, e.local_rank, e.nranks, e.world_size, e.nrings",
    "(e := p.distributed.ParallelEnv()).current_endpoint, e.trainer_endpoints, e.device_type",
    "p.utils.try_import('os.path') is os.path",
    "os.path.isfile(p.sysconfig.get_include() + '/paddle/extension.h')",
    "os.path.isdir(p.sysconfig.get_lib())",
    "p.utils.require_version('2.4'), p.utils.require_version('3', '3.3.1')",
]


@pytest.mark.parametrize("query", QUERIES)
def test_the_answer_is_paddles(query):
    assert eval(query, {"p": ours, "os": os}) == eval(query, {"p": real, "os": os})


@pytest.mark.parametrize("library", [real, ours])
@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("try_import('absent')", ImportError, "pip install absent"),
        ("try_import('absent', 'my advice')", ImportError, "^my advice$"),
        ("require_version('3.10')", Exception, "VersionError.* 3.10 or higher"),
        ("require_version('2.0', '3.3')", Exception, "VersionError"),
        ("require_version('2.x')", ValueError, "2.x"),
        ("require_version(2)", TypeError, "str"),
        ("deprecated(level=2)(lambda: 0)()", RuntimeError, "deprecated"),
    ],
)
def test_a_check_that_fails(library, call, error, message):
    with pytest.raises(error, match=message):
        eval(f"library.utils.{call}")


@pytest.mark.parametrize("library", [real, ours])
@pytest.mark.parametrize("level", [0, 1])
def test_deprecated(library, level):
    def increment(x):
        """One more."""
        return x + 1

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        function = library.utils.deprecated("paddle.new", "2.0", "Slow.", level)(increment)
        assert function(1) == 2
    assert len(caught) == level
    assert all(word in function.__doc__ for word in ("paddle.new", "since 2.0", "Slow."))


@pytest.mark.parametrize("library", [real, ours])
def test_auto_cast_has_no_effect_on_the_cpu(library):
    x = library.ones([2, 2])
    with pytest.warns(UserWarning, match="no effect"), library.amp.auto_cast(level="O2"):
        assert (x @ x).dtype == library.float32
