"""Settings that every test folder shares."""

import os
import signal
import threading

import pytest
from hypothesis import HealthCheck, settings

import paddle_lite_mini as paddle

os.environ["PADDLE_LITE_MINI_KERNEL_CACHE"] = "none"  # leaves the user's own alone

# The same examples on every run, and no limit on time, so that a busy machine fails nothing.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--forbid-skips") and (skips := reporter.stats.get("skipped")):
        for report in skips:
            reporter.write_line(f"\nSkipped: {report.nodeid}: {report.longrepr[-1]}", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def three_threads():
    """Work is shared, and unevenly, however many cores the machine has."""
    before = paddle.get_num_threads()
    paddle.set_num_threads(3)
    yield
    paddle.set_num_threads(before)


@pytest.fixture
def print_options():
    """Lets a test change how tensors print."""
    yield
    paddle.set_printoptions(precision=8, threshold=1000, edgeitems=3, sci_mode=False, linewidth=80)


@pytest.fixture
def press_ctrl_c():
    """Gives a function that does so soon. A job in the background starts with Ctrl-C ignored."""
    old = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start
    signal.signal(signal.SIGINT, old)
