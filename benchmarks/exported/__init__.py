"""Exported models, here and on other inference engines."""
