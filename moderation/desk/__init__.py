"""Where a person plays: the pages, their forms, breaks and the summary of a run."""
