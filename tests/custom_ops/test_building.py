"""`load` and `setup`: caching, odd paths, and failures."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from processes import run_code, run_python

import paddle_lite_mini as paddle
from paddle_lite_mini.utils import cpp_extension

EXAMPLES = Path(__file__).parents[2] / "examples" / "custom_ops"

OP = """
#include "paddle/extension.h"
std::vector<paddle::Tensor> answer() { return {paddle::full({}, %s)}; }
PD_BUILD_OP(answer).Outputs({"Out"}).SetKernelFn(PD_KERNEL(answer))%s;
"""


def write_op(path, value=1, first="", more=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(first + OP % (value, more), "utf-8")
    return path


def load(source, *flags, name="op", **options):
    return cpp_extension.load(name, [source], ["-O0", *flags], **options)


def test_a_build_is_kept_until_a_source_a_header_or_a_flag_changes(tmp_path):
    folder = tmp_path / "my ops $HOME #1 é算子"
    source = write_op(folder / "an op.cc", "FIRST + SECOND", '#include "número.h"')
    header = folder / "headers here" / "número.h"
    header.parent.mkdir()
    options = {"extra_include_paths": [header.parent], "build_directory": folder / "new" / "built"}

    def build(first, second):
        header.write_text(f"#define FIRST {first}")
        os.utime(header, (0, 0))
        return load(source, f"-DSECOND={second}", name="my-op é", **options)

    modules = [build(1, 10), build(2, 10), build(2, 20)]
    source.write_text(source.read_text("utf-8").replace("+", "*"), "utf-8")
    modules.append(build(2, 20))
    assert [module.answer().item() for module in modules] == [11, 12, 22, 40]

    source.write_text(source.read_text("utf-8").replace("*", "+"), "utf-8")
    built = os.stat(modules[0].__file__)
    again = build(1, 10)
    assert (again.__file__, again.answer().item()) == (modules[0].__file__, 11)
    assert os.stat(again.__file__).st_ino == built.st_ino


def test_processes_build_at_once_and_later_ones_need_no_setuptools(tmp_path):
    code = f"""
        import sys
        import paddle_lite_mini
        paddle_lite_mini.install_as_paddle()
        from paddle.utils.cpp_extension import load
        module = load("op", [{str(write_op(tmp_path / "op.cc", 7))!r}], ["-O0"])
        print(module.answer().item(), module.__file__)
    """
    with ThreadPoolExecutor() as pool:
        (output,) = set(pool.map(run_code, [code] * 3))
    assert output.startswith("7.0 ")
    library = Path(output.split(maxsplit=1)[1].strip())
    assert list(library.parent.parent.iterdir()) == [library.parent]
    assert (
        run_code(code.replace("import sys", "import sys; sys.modules['setuptools'] = None"))
        == output
    )

    library.unlink()
    assert run_code(code) == output


def test_files_as_editors_save_them(tmp_path):
    source = tmp_path / "op.cpp"
    text = (OP % (3, "")).replace("\n", "\r\n").encode()
    source.write_bytes(b"\xef\xbb\xbf" + text + "// 注释".encode("gbk"))
    assert load(source).answer().item() == 3


def test_a_compile_error_shows_the_compilers_message_and_leaves_nothing(tmp_path):
    with pytest.raises(RuntimeError, match=r"(?s)building op failed.*op\.cc:3.*misspelt"):
        load(write_op(tmp_path / "op.cc", "misspelt"), build_directory=tmp_path / "built")
    assert not list((tmp_path / "built").glob("*/*"))


def test_the_compiler_warns_of_old_spellings(tmp_path, capsys):
    old = "void old(paddle::Tensor x) { x.copy_to<int>(x.place()); }"
    load(write_op(tmp_path / "op.cc", more=f";\n{old}"), verbose=True)
    assert "deprecated: use copy_to(place, blocking)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('.Attrs({"count: size_t"})', 'answer: the attribute "count: size_t" is not'),
        ('.SetInplaceMap({{"X", "Out"}})', "answer: its in-place map names X"),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, more, message):
    with pytest.raises(ValueError, match=message):
        load(write_op(tmp_path / "op.cc", more=more))


def test_what_is_missing_or_out_of_reach_is_named(tmp_path, monkeypatch):
    source = write_op(tmp_path / "op.cc")
    with pytest.raises(NotImplementedError, match=r"kernel\.cu is CUDA code"):
        cpp_extension.load("op", [source, "kernel.cu"])
    with pytest.raises(NotImplementedError, match=r"kernel\.cu is CUDA code"):
        cpp_extension.CUDAExtension([source, "kernel.cu"])
    with pytest.raises(FileNotFoundError, match=r"absent\.cc does not exist"):
        load(tmp_path / "absent.cc")
    with pytest.raises(ValueError, match="at least one file"):
        cpp_extension.load("op", [])
    (tmp_path / "helper.cc").write_text("int helper;")
    with pytest.raises(ImportError, match=r"no source of op includes paddle/extension\.h"):
        load(tmp_path / "helper.cc")
    monkeypatch.setenv("CXX", "absent++")
    with pytest.raises(RuntimeError, match=r"C\+\+ compiler 'absent\+\+' was not found; install"):
        load(source)


def test_c_sources_and_a_library_of_the_users(tmp_path):
    (tmp_path / "one.c").write_text("int one(void) { int class = 1; return class; }")
    (tmp_path / "ten.c").write_text("int ten(void) { return 10; }")
    subprocess.run(["cc", "-shared", "-fPIC", "ten.c", "-o", "libten.so"], cwd=tmp_path, check=True)
    source = write_op(tmp_path / "op.cc", "one() + ten()", 'extern "C" int one(), ten();')
    module = cpp_extension.load(
        "op", [source, tmp_path / "one.c"], ["-O0"], None, ["-lten"], None, [tmp_path]
    )
    assert module.answer().item() == 11


def test_a_changed_static_library_is_linked_again(tmp_path):
    source = write_op(tmp_path / "op.cc", "number()", 'extern "C" int number();')
    for number in 1, 2:
        (tmp_path / "n.c").write_text(f"int number(void) {{ return {number}; }}")
        subprocess.run("cc -fPIC -c n.c && ar r libn.a n.o", shell=True, cwd=tmp_path, check=True)
        assert load(source, extra_ldflags=[f"-L{tmp_path}", "-ln"]).answer().item() == number


def test_openmp_needs_only_the_compilers_flag(tmp_path):
    total = """
        int total() {
            int sum = 0;
            #pragma omp parallel for reduction(+ : sum)
            for (int i = 0; i < 10; i++) sum += i;
            return sum;
        }
    """
    assert load(write_op(tmp_path / "op.cc", "total()", total), "-fopenmp").answer().item() == 45


def test_a_standard_is_raised_if_old_and_kept_to_its_language(tmp_path):
    (tmp_path / "one.c").write_text("int one(void) { return 1; }")
    sources = [write_op(tmp_path / "op.cc", "one()", 'extern "C" int one();'), tmp_path / "one.c"]
    flags = ["-O0", "-Werror", "-std=c++14", "-std=c99"]
    assert cpp_extension.load("op", sources, flags).answer().item() == 1


@pytest.mark.skipif(sys.version_info < (3, 11), reason="PYTHONSAFEPATH came with Python 3.11")
def test_modules_in_the_current_folder_are_not_run(tmp_path, monkeypatch):
    (tmp_path / "setuptools.py").write_text("raise SystemExit('the wrong one')")
    monkeypatch.setattr(sys, "path", [os.path.abspath(path) for path in sys.path])
    monkeypatch.chdir(tmp_path)
    assert load(write_op(tmp_path / "op.cc")).answer().item() == 1


def test_a_setup_script_for_paddle(tmp_path):
    write_op(tmp_path / "op.cc", "FIRST + SECOND", '#include "first.h"')
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers" / "first.h").write_text("#define FIRST 1")
    (tmp_path / "setup.py").write_text("""
import paddle
from paddle.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension, setup

Extension = CUDAExtension if paddle.device.is_compiled_with_cuda() else CppExtension
setup(
    name="my_ops",
    ext_modules=Extension(
        sources=["op.cc"],
        include_dirs="headers",
        extra_compile_args={"cxx": ["-O0", "-DSECOND=4"], "nvcc": ["--unknown"]},
    ),
    cmdclass={"build_ext": BuildExtension.with_options(no_python_abi_suffix=True)},
)
""")
    site = tmp_path / "site"
    install = ["install", "--install-lib", site]
    run_python("-m", "paddle_lite_mini", "run", "setup.py", *install, cwd=tmp_path)
    assert run_code("from my_ops import answer; print(answer().item())", cwd=site) == "5.0\n"

    pickles = "import pickle, my_ops; print(pickle.loads(pickle.dumps(my_ops.answer))().item())"
    assert run_code(pickles, cwd=site) == "5.0\n"


def test_the_examples():
    assert run_python(EXAMPLES / "run.py").splitlines() == [
        "box_iou: [[1.0, 0.5], [0.5, 1.0]]",
        "soft_threshold: [-2.0, 0.0, 1.0]",
    ]


def test_each_of_paddles_paths_gives_the_api(tmp_path):
    root = Path(paddle.get_include())
    headers = [path for path in (root / "paddle").rglob("*.h") if "plm" not in path.parts[-3:]]
    includes = "".join(f'#include "{path.relative_to(root)}"\n' for path in headers)
    source = tmp_path / "op.cc"
    source.write_text((OP % (2, "")).replace('#include "paddle/extension.h"', includes))
    assert load(source, "-std=c++20").answer().item() == 2
