# Check the style of all code and the types of the package.
ruff check
ruff format --check
git ls-files -z '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
mypy
python -m mypy.stubtest --concise paddle_lite_mini._core
