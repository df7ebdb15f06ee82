"""Having a language model or a baseline play a set."""
