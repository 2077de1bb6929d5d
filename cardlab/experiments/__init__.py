"""Many games, and what they show. Data goes in, and tidy DataFrames come out."""

import lazy_loader

# Workers import this package too, and start much sooner without pandas. The stub lists the names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
