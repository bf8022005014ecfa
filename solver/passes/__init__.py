"""The passes over a game's graph, each beside its kernels."""
