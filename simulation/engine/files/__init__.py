"""An episode's files, folders of episodes, and training data."""
