"""The kernels that play and train. What `engine/kernels/__init__.py` says holds here too."""
