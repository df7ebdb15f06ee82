"""Practice and exams that a lead gives to people, and their marks."""
