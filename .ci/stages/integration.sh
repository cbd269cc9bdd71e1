# Run what needs another library, a model or an install, and the docs' blocks that need an extra.
python -m pytest --quiet --forbid-skips tests/integration tests/project/test_docs.py
