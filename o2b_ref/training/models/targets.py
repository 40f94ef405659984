"""Labels that are numbers to predict, not classes."""

import numpy as np

from ...messages import quoted
from ..readers import numerals
from ..readers.chunks import Chunk, Floats
from ..readers.sources import Source


def values(chunk: Chunk, number_format: numerals.NumberFormat, source: Source, *, required: bool) -> Floats:
    """Unless they are ``required``, a row without a label gets NaN."""
    found = [number_format.read(spelling) for spelling in chunk.spellings]
    result = np.array([np.nan if value is None else value for value in found])[chunk.codes]
    for row in np.flatnonzero(np.isnan(result)):
        if (text := chunk.spellings[chunk.codes[row]]) and (required or text.lower() not in numerals.MISSING):
            raise source.error(f"the target {quoted(text)} {numerals.fault(text)}", chunk.lines[row])
        if required:
            raise source.error("the target is missing", chunk.lines[row])
    return result
