"""Coverage studies: does a bound hold as often as it claims, and how loose is it?"""

from .candidates import Observation
from .entry import coverage
from .report import Study

__all__ = ["Observation", "Study", "coverage"]
