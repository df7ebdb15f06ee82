"""The limits on searching the precedents, in any task that allows it."""

from typing import Final

__all__ = ["MOST_SEARCHES", "RESULTS_PER_SEARCH", "SEARCH_ACTION"]

# The `action_type` of a step that is a search.
SEARCH_ACTION: Final = "retrieve_precedents"
RESULTS_PER_SEARCH = 3
# In an episode whose steps are not limited by a rubric.
MOST_SEARCHES = 7
