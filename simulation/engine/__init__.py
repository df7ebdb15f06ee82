"""InfoNet in NumPy, with no Django import."""
