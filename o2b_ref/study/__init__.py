"""Coverage studies: does a bound hold as often as it claims, and how loose is it?"""

from .api import coverage
from .candidates import Observation
from .report import Study

__all__ = ["Observation", "Study", "coverage"]
