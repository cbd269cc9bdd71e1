"""When memory or threads run out, a call raises MemoryError, leaks nothing and changes nothing."""

import subprocess
import textwrap
from pathlib import Path

import pytest
from processes import run_code

HERE = Path(__file__).parent

PRELUDE = f"""
import ctypes, gc, itertools, os, sys
sys.path.insert(0, {str(HERE.parent / "support")!r})
import numpy as np
import paddle_lite_mini as paddle
from api_calls import FUNCTIONS, calls
from paddle_lite_mini import memory, nn

memory.set_cache_limit(0)  # so that every allocation reaches the system
used = lambda: memory.cache_stats()["used_bytes"]

def working_calls():
    for name in FUNCTIONS:
        yield from itertools.islice((call for call in calls(name, 12) if call.attempt()), 2)

def failures(inject, make_arguments, function):
    '''Fails each allocation in turn, and counts the MemoryErrors.'''
    count = 0
    for first in itertools.count():
        before = used()
        positional, keywords = make_arguments()
        tensors = [x for x in positional if paddle.is_tensor(x)]
        old = [(x.dtype, x.shape, x.tobytes()) for x in tensors]
        spare_headers = [paddle.empty([]) for _ in range(64)]
        outcome, was_reached = inject(first, function, positional, keywords)
        if outcome is MemoryError:
            count += 1
            assert old == [(x.dtype, x.shape, x.tobytes()) for x in tensors], function
        del positional, keywords, tensors, spare_headers
        assert used() == before or (gc.collect(), used())[1] <= before, function
        if not was_reached:
            return count

def refuse_from_libc(first, function, positional, keywords, length=10**9):
    refuse, outcome = ctypes.CDLL(None).refuse, None
    refuse(first, first + length)
    try:
        function(*positional, **keywords)
    except MemoryError:
        outcome = MemoryError
    return outcome, refuse(0, 0) > first
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    library = tmp_path_factory.mktemp("faults") / "failing_libc.so"
    source = HERE / "failing_libc.c"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True)
    return lambda code: run_code(PRELUDE + textwrap.dedent(code), LD_PRELOAD=str(library))


@pytest.mark.parametrize("length", [1, 10**9], ids=["once", "from then on"])
def test_each_allocation_of_each_function_fails(run, length):
    output = run(f"""
        inject = lambda *arguments: refuse_from_libc(*arguments, length={length})
        print(sum(failures(inject, c.arguments, FUNCTIONS[c.name]) for c in working_calls()))
    """)
    assert int(output) > 300  # of several hundred functions, most allocate


def test_each_python_allocation_of_each_c_function_fails(run):
    output = run("""
        from _testcapi import remove_mem_hooks, set_nomemory

        def refuse_from_python(first, function, positional, keywords):
            positional = tuple(positional)
            try:
                set_nomemory(first, first + 1)
                try:
                    function(*positional, **keywords)
                finally:
                    remove_mem_hooks()
            except MemoryError:
                return MemoryError, True
            return None, first < 8

        def stays_in_c(call):
            '''NumPy does the other products, and can fail there without setting an exception.'''
            function, (positional, keywords) = FUNCTIONS[call.name], call.arguments()
            if function in (paddle.matmul, nn.functional.linear):
                ours = (paddle.float32, paddle.float16, paddle.bfloat16)
                return function(*positional, **keywords).dtype in ours
            return type(function) is type(paddle.add)

        in_c = filter(stays_in_c, working_calls())
        print(sum(failures(refuse_from_python, c.arguments, FUNCTIONS[c.name]) for c in in_c))
    """)
    assert int(output) > 200


def test_each_allocation_of_large_work_fails(run):
    run("""
        paddle.set_num_threads(3)
        image = paddle.ones([1, 8, 192, 192], "float16")
        kernel = paddle.ones([8, 1, 3, 3], "float16")
        for function in (
            lambda x: x.floor_divide_(x[:, :1]),
            lambda x: x.to("float64"),
            lambda x: x[x > 0],
            lambda x: x.sum([0, 2]),
            lambda x: x[0] @ x[0],
            lambda x: paddle.concat([x[0, 0]] * 17),
            lambda x: nn.functional.log_softmax(x, 1),
            lambda x: nn.functional.max_pool2d(x, 2),
            lambda x: nn.functional.conv2d(x, kernel, groups=8),
        ):
            assert failures(refuse_from_libc, lambda: ([image.clone()], {}), function) > 0
    """)


def test_a_layer_is_never_half_converted(run):
    output = run("""
        layer = nn.Sequential(nn.Linear(40, 40), nn.BatchNorm1D(40), nn.Linear(40, 600))
        before = used()
        for first in itertools.count():
            outcome, _ = refuse_from_libc(first, layer.to, [], {"dtype": "float64"})
            print(*{x.dtype for x in layer.state_dict().values()})
            if outcome is None:
                break
            assert used() == before
    """)
    *failed, done = output.splitlines()
    assert (set(failed), done) == ({"paddle.float32"}, "paddle.float64")
    assert len(failed) >= 3


def test_work_is_done_by_the_threads_that_could_start(run):
    output = run("""
        paddle.set_num_threads(1)
        x = paddle.zeros([1 << 20])
        count_threads = lambda: len(os.listdir("/proc/self/task"))
        before = count_threads()
        paddle.set_num_threads(4)
        for turn, allowed in enumerate([0, 1, 0, 1, 1], 1):
            outcome, _ = refuse_from_libc(allowed, x.add_, [1], {})
            assert outcome is None and (np.asarray(x) == turn).all()
            print(count_threads() - before)
    """)
    assert output.split() == ["0", "1", "1", "2", "3"]


def test_under_a_memory_cap():
    run_code("""
        import mmap, resource
        import paddle_lite_mini as paddle
        from paddle_lite_mini import memory, nn

        MIB = 1 << 20
        paddle.set_num_threads(2)
        layer = nn.Sequential(*[nn.Linear(1024, 1024) for _ in range(10)])  # 40 MiB
        paddle.ones([MIB])
        memory.empty_cache()
        before = memory.cache_stats()["used_bytes"]
        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[0]) * mmap.PAGESIZE + 60 * MIB
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

        for too_much in (lambda: layer.to("float64"), lambda: paddle.ones([100 * MIB])):
            try:
                too_much()
            except MemoryError:
                assert memory.cache_stats()["used_bytes"] == before
            else:
                raise AssertionError("it fitted")
        assert {x.dtype for x in layer.parameters()} == {paddle.float32}

        # Each of these fits only once the cache has given up the one before.
        for size in (36, 44, 40):
            assert paddle.ones([size * MIB], "int8")[-1] == 1
        layer.to("float16")
    """)


def test_the_cache_makes_room_for_what_numpy_and_python_allocate(tmp_path):
    run_code(f"""
        import mmap, pickle, resource
        import paddle_lite_mini as paddle

        COUNT, path = 10 << 20, {str(tmp_path / "x.pdparams")!r}
        paddle.set_num_threads(1)
        paddle.memory.set_cache_limit(1 << 30)
        x = paddle.zeros([2, COUNT // 2])
        paddle.save(x, path), paddle.load(path), paddle.rand([1])
        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[0]) * mmap.PAGESIZE + 4 * 4 * COUNT + (20 << 20)
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

        for call in (
            lambda: paddle.rand([COUNT]),
            lambda: paddle.arange(COUNT),
            x.sort,
            x.tobytes,
            x.view("bool")[0, :COUNT].tolist,
            lambda: pickle.dumps(x.T, 5, buffer_callback=lambda data: None),
            lambda: paddle.load(path),
        ):
            blocks = [paddle.empty([COUNT]) for _ in range(4)]
            del blocks
            call()
    """)


def test_a_cache_that_fills_memory_gives_way_to_conversions_and_long_lists():
    output = run_code("""
        import mmap, resource
        import numpy as np
        import paddle_lite_mini as paddle
        from paddle_lite_mini import memory

        MIB = 1 << 20
        paddle.set_num_threads(1)
        memory.set_cache_limit(1024 * MIB)
        swapped, unsigned = np.zeros(5 * MIB, ">f8"), np.zeros(5 * MIB, "uint32")
        x, pieces = paddle.ones([2 * MIB]), [paddle.ones([1])] * 250_000

        class Maker:
            def __array__(self, dtype=None, copy=None):
                return np.zeros(5 * MIB)

        with open("/proc/self/statm") as sizes:
            cap = int(sizes.read().split()[0]) * mmap.PAGESIZE + 200 * MIB
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

        for call in (
            lambda: paddle.to_tensor(swapped),
            lambda: paddle.to_tensor(unsigned, "int64"),
            lambda: paddle.to_tensor(unsigned, "float32"),
            lambda: paddle.Tensor(Maker()),
            lambda: paddle.concat(pieces),
            lambda: x.tolist(),
            lambda: x[:150_000].unbind(),
            lambda: x[:100_000].unstack(),
        ):
            blocks = []
            try:
                while True:
                    blocks.append(paddle.empty([3 * MIB], "int8"))
            except MemoryError:
                del blocks
            assert memory.cache_stats()["cached_bytes"] > 100 * MIB
            print(len(call()))
    """)
    assert list(map(int, output.split())) == [5 << 20] * 4 + [250_000, 2 << 20, 150_000, 100_000]
