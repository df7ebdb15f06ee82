"""Mail, where EMAIL_URL is set: it is queued with the action, and a worker sends it."""
