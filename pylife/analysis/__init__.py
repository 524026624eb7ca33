"""Questions about patterns: what one is, and what soups leave behind."""

from pylife.analysis.identify import Analysis, analyze
from pylife.analysis.tally import Census, census

__all__ = ["Analysis", "Census", "analyze", "census"]
