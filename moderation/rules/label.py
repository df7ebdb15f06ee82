"""The label task: one post, and one label from a team's own list."""

from moderation.rules.searches import MOST_SEARCHES
from moderation.rules.taxonomy import Taxonomy, folded

__all__ = ["MOST_SEARCHES", "Taxonomy", "folded"]
