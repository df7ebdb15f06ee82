"""What the page shows of a file before it is mapped: its columns, and a guess at their roles."""
