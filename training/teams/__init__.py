"""Teams, their members, and their accuracy by clause."""
