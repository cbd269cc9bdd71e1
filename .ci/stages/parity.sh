# Make the same calls on this library and on the real Paddle.
python -m pytest --quiet --forbid-skips tests/parity
