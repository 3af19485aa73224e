"""Marks for tests that some systems can't run."""

import ctypes
import os

import pytest

needs_posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no such thing to test with.")

_IS_WINE = os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version")
needs_dask = pytest.mark.skipif(_IS_WINE, reason="Under Wine 8, no Dask cluster ever starts.")
needs_rust = pytest.mark.skipif(_IS_WINE, reason="Wine 8 lacks a DLL that Rust's packages load.")
