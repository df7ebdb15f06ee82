"""What a new version of a policy changed, and confirming the cases that it affects."""
