"""Drawing a sample of decided cases."""
