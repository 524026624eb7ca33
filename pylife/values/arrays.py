"""NumPy in and out. NumPy is optional, so it is imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pylife._core.tree import Tree
from pylife.errors import ArgumentError, LifeError
from pylife.values.view import Raster

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    States = NDArray[np.uint8]


def _numpy() -> Any:
    try:
        import numpy
    except ImportError:
        raise LifeError("arrays need NumPy: pip install numpy") from None
    return numpy


def tree_from_array(array: ArrayLike) -> Tree:
    """The cells of a 2-D array of states, indexed [y, x]."""
    numpy = _numpy()
    try:
        given = numpy.asarray(array)
    except ValueError:
        raise ArgumentError("the rows of an array must be of one length") from None
    if given.ndim != 2 or given.dtype.kind not in "biuf":
        raise ArgumentError(
            f"cells come as a 2-D array of numbers, not {given.ndim}-D {given.dtype}"
        )
    with numpy.errstate(invalid="ignore"):
        states = numpy.ascontiguousarray(given, dtype=numpy.uint8)
    if given.dtype not in (numpy.bool_, numpy.uint8) and (wrong := states != given).any():
        y, x = numpy.argwhere(wrong)[0]
        raise ArgumentError(
            f"states are whole numbers from 0 to 255, but [{y}, {x}] is {given[y, x]}"
        )
    return Tree.from_states(states, states.shape[1], states.shape[0])


def raster_to_array(raster: Raster) -> States:
    """The raster's own pixels as an array indexed [y, x]."""
    shape = raster.view.height, raster.view.width
    array: States = _numpy().frombuffer(raster.pixels, dtype="uint8").reshape(shape)
    return array
