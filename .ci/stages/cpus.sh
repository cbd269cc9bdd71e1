# Run the C layers on an emulated aarch64 and on an x86 without AVX, and check that the hot loops
# vectorise. With THOROUGH=1, try every op in every broadcast form and layout.
python -m pytest --quiet --forbid-skips tests/other_cpus
