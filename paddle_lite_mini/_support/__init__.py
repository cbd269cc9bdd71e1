"""What the package's Python code is written with."""
