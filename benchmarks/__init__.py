"""Benchmarks of paddle_lite_mini beside its peers. Start with `python -m benchmarks --help`."""
