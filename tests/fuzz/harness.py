"""What the fuzzers of arguments share. Each takes libFuzzer's options, such as -max_total_time."""

import sys
import warnings

import atheris


def fuzz(check):
    """Calls `check` with one source of fuzzed values after another."""

    @atheris.instrument_func
    def check_bytes(data):
        check(atheris.FuzzedDataProvider(data))

    warnings.simplefilter("ignore")
    options = ["-max_len=128", "-len_control=0", "-timeout=60"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:]], check_bytes)
    atheris.Fuzz()
