# Check the Metal driver against published metadata, and run the device tests on a mock of Metal.
# THOROUGH=1 also compiles each op as a kernel of its own.
pip download --quiet --dest "$SCRATCH" --no-deps --only-binary :all: --python-version 3.11 \
    --platform macosx_11_0_universal2 pyobjc-framework-Metal==13.1
python tests/gpu/metal/check_api.py "$SCRATCH"/pyobjc*.whl

python -m pytest --quiet --forbid-skips tests/gpu --mock-metal ${THOROUGH:+--long}
