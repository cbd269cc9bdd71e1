# Check the style of all code and the types of the package.
status=0
ruff check || status=1
ruff format --check || status=1
git ls-files -z '*.c' '*.cc' '*.h' '*.inc' | xargs -0 clang-format --dry-run --Werror || status=1
mypy || status=1
python -m mypy.stubtest --concise paddle_lite_mini._core || status=1
exit $status
