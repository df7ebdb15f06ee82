"""Statistics of agreement and accuracy, with no Django import."""
