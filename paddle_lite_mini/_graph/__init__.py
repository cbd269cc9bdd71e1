"""Exported models: readers make a graph, passes simplify it, and the engine in C runs it."""
