"""The kinds of array that vision passes around."""

import numpy as np
from numpy.typing import NDArray

# Rows, columns and RGB or, for grey, rows and columns.
Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]
