"""Long writes that hold up no other writer."""
