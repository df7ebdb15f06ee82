"""The pages of one simulation, and the list of them all."""
