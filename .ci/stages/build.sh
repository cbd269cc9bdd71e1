# Build the extension in place, with any warning as an error.
CC='ccache cc' CFLAGS=-Werror python setup.py --quiet build_ext --inplace --force
python -m paddle_lite_mini
