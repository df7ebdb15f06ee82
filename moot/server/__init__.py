"""The HTTP and WebSocket server. All code that depends on Daphne's internals is here."""
