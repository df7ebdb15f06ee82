"""Files that are streamed to a user, and the escaping that their formats need."""
