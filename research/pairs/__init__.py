"""Two runs of one set, compared case by case."""
