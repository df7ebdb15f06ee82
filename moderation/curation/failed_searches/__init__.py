"""Shows curators which of their team's searches do not find what they should."""
