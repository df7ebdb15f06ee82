"""The activity log: who did what to accounts, keys and data. Nobody can edit it."""
