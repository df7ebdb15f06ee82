"""One module for each `moot` command."""
