"""Where the headers for extensions are."""

import os


def get_include() -> str:
    """The folder to give a compiler, for paddle_lite_mini.h and paddle/extension.h."""
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")
