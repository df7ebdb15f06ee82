"""The third stage: checks a `Proposal` against what is stored, and gives a `Plan`."""
