"""How sets and cases are checked, written and edited in the admin, and the starter library."""
