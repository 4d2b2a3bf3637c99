"""The null that compares a graph with earlier ones: a baseline, or the windows of a log."""

from treefind.nulls.history.model import HistoryNull, Past

__all__ = ["HistoryNull", "Past"]
