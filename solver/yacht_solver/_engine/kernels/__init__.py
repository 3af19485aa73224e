"""The Numba kernels. Importing Numba is slow, so callers import these where they use them."""
