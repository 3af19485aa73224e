"""The exact optimal-strategy solver for Yacht, Yahtzee and their relatives.

The names in `__init__.pyi` are the whole public interface. Each is imported when it is first used,
so that a query loads only what it needs.
"""

import lazy_loader

__version__ = "0.5.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
