"""Episodes as a trainer of language models plays them. `moot.client` exports the factory."""
