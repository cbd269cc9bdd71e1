"""The tensor functions that are written in Python, a family to a module."""
