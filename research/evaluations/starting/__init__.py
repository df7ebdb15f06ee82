"""The settings of a new run, its name, and the page that asks for them."""
