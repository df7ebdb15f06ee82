"""Linking imported raters to accounts and across sets, so that one person has one record."""
