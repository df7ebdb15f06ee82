"""WebSockets that survive a failing channel layer, and streams of numbered updates."""
