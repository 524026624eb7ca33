"""What is this pattern? `pipeline.py` lists the methods that `analyze` tries."""

from pylife.old_pickles import moved_from

__getattr__ = moved_from(__name__)
