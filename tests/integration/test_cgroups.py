"""The limits on cores and memory are found in either version of cgroups, however it is mounted."""

import ctypes
import subprocess
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2] / "csrc"
NONE = 2**63 - 1
V1_NO_MEMORY_LIMIT = 9223372036854771712


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("cgroups") / "cgroups.so"
    source = SOURCES / "base/os/linux_cgroups.c"
    command = ["cc", "-D_GNU_SOURCE", f"-I{SOURCES}", "-shared", "-fPIC", source, "-o", path]
    subprocess.run(command, check=True)
    loaded = ctypes.CDLL(path)
    loaded.cgroup_core_limit.restype = loaded.cgroup_memory_limit.restype = ctypes.c_int64
    return loaded


@pytest.fixture
def limits(library, tmp_path):
    """(cores, bytes) for a process's groups, its mounts (top, folder, controllers) and files."""

    def escape(path):
        return str(path).replace("\\", r"\134").replace(" ", r"\040")

    def find(groups, mounts, files):
        table = [f"20 1 0:9 / / rw - overlay overlay rw,lowerdir={'/layer:' * 2000}"]
        for top, folder, controllers in mounts:
            kind = f"cgroup cgroup rw,{controllers}" if controllers else "cgroup2 cgroup2 rw"
            table.append(
                f"30 20 0:30 {escape(top)} {escape(tmp_path / folder)} ro master:9 - {kind}"
            )
        for name, text in {"cgroup": groups, "mountinfo": "\n".join(table), **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        process = bytes(tmp_path)
        return library.cgroup_core_limit(process), library.cgroup_memory_limit(process)

    return find


def quota(folder, microseconds):
    return {f"{folder}/cpu.cfs_quota_us": microseconds, f"{folder}/cpu.cfs_period_us": 100_000}


def test_version_1_takes_the_lowest_limit_above_a_nested_group(limits):
    groups = "5:cpuset:/other\n4:memory:/jobs/7/step\n3:cpu,cpuacct:/batch/7\n0::/user"
    mounts = [
        ("/", "set", "cpuset"),
        ("/", "c", "cpu,cpuacct"),
        ("/", "m", "memory"),
        ("/", "u", ""),
    ]
    files = quota("c", -1) | quota("c/batch", 250_000) | quota("c/batch/7", -1)
    files |= quota("c/other", 100_000) | quota("set/batch", 100_000)
    files |= {
        "m/memory.limit_in_bytes": V1_NO_MEMORY_LIMIT,
        "m/jobs/memory.limit_in_bytes": 8000,
        "m/jobs/7/memory.limit_in_bytes": 5000,
        "m/jobs/7/step/memory.limit_in_bytes": V1_NO_MEMORY_LIMIT,
        "m/jobs/8/memory.limit_in_bytes": 1000,
    }
    assert limits(groups, mounts, files) == (3, 5000)


@pytest.mark.parametrize("top", ["/docker/abc", r"/machine.slice/my\x2dbox 1.scope"])
@pytest.mark.parametrize(("below", "expected"), [("", (4, 9000)), ("/inner", (2, 3000))])
def test_version_1_in_a_container_whose_own_group_is_mounted(limits, top, below, expected):
    groups = f"2:memory:{top}{below}\n1:cpuacct,cpu:{top}{below}"
    mounts = [(top, "c p u", "cpuacct,cpu"), (top, "m", "memory")]
    files = quota("c p u", 400_000) | quota("c p u/inner", 200_000)
    files |= {"m/memory.limit_in_bytes": 9000, "m/inner/memory.limit_in_bytes": 3000}
    assert limits(groups, mounts, files) == expected


def test_version_2_takes_the_lowest_limit_above_a_nested_group(limits):
    files = {"u/a/cpu.max": "150000 100000", "u/a/b:c/cpu.max": "max 100000"}
    files |= {"u/a/memory.max": "max", "u/a/b:c/memory.max": 7000}
    assert limits("0::/a/b:c", [("/", "u", "")], files) == (2, 7000)


def test_each_controller_may_be_in_another_version(limits):
    mounts = [("/", "u", ""), ("/", "m", "memory")]
    files = {"u/a/cpu.max": "50000 100000", "m/b/memory.limit_in_bytes": 6000}
    assert limits("1:memory:/b\n0::/a", mounts, files) == (1, 6000)


def test_the_mount_that_holds_the_group_is_preferred(limits):
    mounts = [("/pod", "theirs", ""), ("/pods", "ours", "")]
    files = {"theirs/memory.max": 1000, "ours/1/memory.max": 4000}
    assert limits("0::/pods/1", mounts, files) == (NONE, 4000)


@pytest.mark.parametrize("group", ["/elsewhere", "/../sibling"])
def test_a_group_that_is_not_mounted_has_the_limit_of_the_mount(limits, group):
    top = "/" if ".." in group else "/box"
    files = {"u/memory.max": 2000, "sibling/memory.max": 1000}
    assert limits(f"0::{group}", [(top, "u", "")], files) == (NONE, 2000)


@pytest.mark.parametrize("groups", ["", "nonsense", "0::/", "0::/" + "long/" * 2000], ids=len)
def test_without_limits_there_are_none(limits, groups):
    assert limits(groups, [("/", "u", "")], {"u/cpu.max": "max 100000"}) == (NONE, NONE)
