"""The triage task: approve, flag or block one message, or each message of a queue."""
