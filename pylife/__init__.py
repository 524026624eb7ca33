"""Conway's Game of Life: exact, fast, and extensible.

>>> import pylife
>>> world = pylife.World(pylife.lookup("glider"))
>>> world.step(10**9)
>>> world.bbox
(250000000, 250000000, 3, 3)
"""

from pylife import old_pickles
from pylife.lazy import lazy_exports

old_pickles.install()
__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
