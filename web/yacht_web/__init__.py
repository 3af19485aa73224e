"""The web app and its JSON API: a second front end to the solver.

`server` serves it from a computer, and `offline` puts the same app on a phone.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
