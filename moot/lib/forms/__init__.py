"""Forms that are sent twice, and forms that two people edit at once."""
