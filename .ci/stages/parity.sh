# Make the same calls on this library and on the real Paddle. Paddle 2 exports the legacy graphs, and
# with THOROUGH=1 Paddle Lite converts those and runs them.
export PADDLE_2=$SCRATCH/paddle2
python -m pip install --quiet --no-compile --no-deps --target "$PADDLE_2" \
    paddlepaddle==2.6.2 astor decorator 'protobuf<4'

selected='not test_paddle_lite'
if [[ ${THOROUGH:-} ]]; then
    micromamba create --quiet --yes --prefix "$SCRATCH/lite" --channel conda-forge pip python=3.7
    export LITE_PYTHON=$SCRATCH/lite/bin/python
    "$LITE_PYTHON" -m pip install --quiet paddlelite==2.12 numpy
    selected=
fi
python -m pytest --quiet --forbid-skips -k "$selected" tests/parity
