"""Accounts, invitations, sign-in and tokens."""
