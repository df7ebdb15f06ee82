"""The weekly review of a team's real decisions."""
