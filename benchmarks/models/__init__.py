"""Whole models at batch 1, beside Paddle and PyTorch in eager mode."""
