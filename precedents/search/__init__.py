"""Search of a policy's published precedents. It runs in memory, so every database ranks alike."""
