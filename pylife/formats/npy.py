"""NumPy's own files, as `numpy.save` writes them."""

import io

from pylife._core.threads import aside_if
from pylife.errors import FormatError
from pylife.formats.content import Content
from pylife.pattern import Pattern


def detect(content: Content) -> bool:
    return content.data.startswith(b"\x93NUMPY")


def read(content: Content) -> Pattern:
    try:
        import numpy
    except ImportError:
        raise FormatError("reading a .npy file needs NumPy: pip install numpy") from None
    try:
        # Python's parser reads the header, and may recurse too deeply for a small stack.
        array = aside_if(True, lambda: numpy.load(io.BytesIO(content.data), allow_pickle=False))
        if array.ndim == 3 and 1 in array.shape[::2]:  # one frame, or one channel
            array = array[0] if len(array) == 1 else array[..., 0]
        if array.shape[1:] != (2,) or array.dtype == bool:
            return Pattern.from_array(array)
    except Exception as error:  # a damaged header raises many kinds
        raise FormatError(f"the array cannot be read as cells: {error}") from None
    raise FormatError(
        "it is ambiguous: an array with two columns could be coordinates or a grid; "
        "load it yourself, and use Pattern(array.tolist()) or Pattern.from_array(array)"
    )
