"""How tensors look: as text, and in Jupyter."""
