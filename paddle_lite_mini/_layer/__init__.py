"""Layer itself. It is apart from `nn` so that `jit.load` need not import all the layers."""
