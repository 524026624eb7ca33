"""Questions about patterns: what one is, what it is made of, and what many of them become."""

from pylife.analysis.analyze import Analysis, analyze
from pylife.analysis.census import census
from pylife.analysis.census_results import Census

__all__ = ["Analysis", "Census", "analyze", "census"]
