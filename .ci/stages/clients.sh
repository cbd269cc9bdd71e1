# Run unchanged OCR packages on this library and on Paddle. They pin their own NumPy and OpenCV.
install=(pip install --quiet --no-compile --no-warn-conflicts --target "$SCRATCH/clients")
"${install[@]}" paddleocr==3.7.0 paddlex==3.7.2
"${install[@]}" --no-deps rapidocr-paddle==1.4.5 # PaddleOCR brought what it needs
unset PYTHONDONTWRITEBYTECODE # or each process spends most of its time compiling
POCL_CACHE_DIR=$SCRATCH/pocl PYTHONPATH=$SCRATCH/clients python -m pytest --quiet --forbid-skips tests/clients
