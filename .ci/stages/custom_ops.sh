# Build and run custom operators and C extensions. With THOROUGH=1, do so with clang as well.
python -m pytest --quiet --forbid-skips tests/custom_ops
[[ ! ${THOROUGH:-} ]] || CC=clang CXX=clang++ python -m pytest --quiet tests/custom_ops
