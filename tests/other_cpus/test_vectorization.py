"""The hot loops are plain C, so a small edit or a new compiler can silently make them scalar."""

import collections
import re
import subprocess

import accuracy
import pytest

from paddle_lite_mini import _core

ARITHMETIC = ["add", "subtract", "multiply", "maximum", "less_than", "equal", "where", "clip"]
CASTS = [
    ("Float32", "Float16"),
    ("Float16", "Float32"),
    ("Float32", "BFloat16"),
    ("BFloat16", "Float32"),
    ("Float32", "Int32"),
    ("Float32", "UInt8"),
    ("UInt8", "Float32"),
    ("Bool", "Float32"),
    ("Complex64", "Complex128"),
]
EVERYWHERE = [
    *(f"{op}_loop_{element}" for op in ARITHMETIC for element in ("Float32", "Int32")),
    *(
        f"{op}_loop_Float32"
        for op in [*accuracy.FUNCTIONS, "divide", "sqrt", "relu", "pow", "atan2", "hypot"]
    ),
    *(f"{op}_loop_Float64" for op in ("add", "exp", "log", "tanh", "sigmoid", "sin", "erf")),
    *(f"floor_divide_loop_{element}" for element in ("Int16", "Int32")),
    *(f"cast_{source}_to_{target}_loop" for source, target in CASTS),
]
BEYOND_SSE2 = ["floor_loop_Float32", "remainder_loop_Float32"]
AVX_ONLY = ["cast_Int64_to_Float32_loop"]

# A loop, the size of its results, and the most instructions that each may take.
NEON_INSTRUCTIONS = [
    ("add_loop_Float32", 4, 2),
    ("exp_loop_Float32", 4, 10),
    ("tanh_loop_Float32", 4, 9),
    ("cast_Float32_to_Float16_loop", 2, 1.5),
    ("cast_Float16_to_Float32_loop", 4, 1.5),
    ("cast_Float32_to_Int32_loop", 4, 1.5),
    ("cast_Float32_to_Int64_loop", 8, 2.5),
    ("cast_Float32_to_UInt8_loop", 1, 2),
    ("floor_divide_int32_t", 4, 3.5),
    ("multiply_complex64", 8, 5.5),
]

# An instruction that stores a whole register of that kind, or narrows one to float16.
VECTOR_RESULTS = {
    "sse2": r"mov(ups|upd|dqu)\s+%xmm\d+,.*\(%r(?!sp)",
    "avx2": r"vmov(ups|upd|dqu)\s+%ymm\d+,.*\(%r(?!sp)|vcvtps2ph .*%ymm",
    "avx512": r"vmov(ups|upd|dqu\d+)\s+%zmm\d+,.*\(%r(?!sp)|vcvtps2ph .*%zmm",
    "neon": r"(str|stur|stp)\s+q\d+.*\[x|st[1-4]\s+\{.*\}, \[x|(fcvtn|uqxtn)\s+v\d+\.4h",
}


def disassemble(objdump, binary):
    """The (address, instruction) pairs of each function with a given name."""
    text = subprocess.check_output([objdump, "-d", "--no-show-raw-insn", binary], text=True)
    functions = collections.defaultdict(list)
    for name, body in re.findall(r"<(\w+)>:\n((?:.+\n)+)", text):
        lines = re.findall(r"([0-9a-f]+):\t(.*)", body)
        functions[name].append([(int(address, 16), line) for address, line in lines])
    return functions


def inner_loops(function):
    """The text of each stretch of code that ends by branching to its start, and calls nothing."""
    for end, line in function:
        if branch := re.match(r"(?:j(?!mp)|b\.|cbn?z)\S*\s.*?([0-9a-f]+) <", line):
            body = [text for address, text in function if int(branch[1], 16) <= address <= end]
            if body and not any(re.match(r"call|bl\s|ret", text) for text in body):
                yield body


def scalar_loops(functions, names, instruction_set):
    def is_vectorized(function):
        result = re.compile(VECTOR_RESULTS[instruction_set])
        return any(result.match(line) for loop in inner_loops(function) for line in loop)

    return [name for name in names if not any(map(is_vectorized, functions[name]))]


@pytest.fixture(scope="module")
def extension():
    return disassemble("objdump", _core.__file__)


@pytest.mark.parametrize("instruction_set", ["sse2", "avx2", "avx512"])
def test_hot_loops_use_the_full_width_on_x86(extension, instruction_set):
    names = EVERYWHERE if instruction_set == "sse2" else EVERYWHERE + BEYOND_SSE2 + AVX_ONLY
    assert scalar_loops(extension, names, instruction_set) == []


@pytest.fixture(scope="module")
def arm(aarch64_driver):
    return disassemble("aarch64-linux-gnu-objdump", aarch64_driver)


def test_hot_loops_use_neon(arm):
    assert scalar_loops(arm, EVERYWHERE + BEYOND_SSE2, "neon") == []


def stored_bytes(loop):
    stores = (re.match(r"(str|stur|stp)\s+([qd])\d+.*\[x", line) for line in loop)
    return sum({"q": 16, "d": 8}[each[2]] * (1 + (each[1] == "stp")) for each in stores if each)


@pytest.mark.parametrize(("name", "item_size", "most"), NEON_INSTRUCTIONS)
def test_instructions_per_element_on_neon(arm, name, item_size, most):
    loops = [loop for function in arm[name] for loop in inner_loops(function) if stored_bytes(loop)]
    assert min(len(loop) * item_size / stored_bytes(loop) for loop in loops) <= most


def test_the_tile_of_a_product_stays_in_neon_registers(arm):
    (tile,) = arm["strided_6_4"]
    loop = min((each for each in inner_loops(tile) if "fmla" in "".join(each)), key=len)
    assert not [line for line in loop if "[sp" in line]


@pytest.mark.parametrize("instruction_set", ["sse2", "avx2", "avx512"])
def test_a_loop_that_calls_the_math_library_is_seen_to_be_scalar(extension, instruction_set):
    assert extension["pow_loop_Float64"]
    assert scalar_loops(extension, ["pow_loop_Float64"], instruction_set) == ["pow_loop_Float64"]
