"""Preparing the database for a command, and guarding it while the command runs."""
