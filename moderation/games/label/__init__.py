"""The label task: give a post one of a team's own labels."""
