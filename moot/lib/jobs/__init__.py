"""Background work: jobs, the lease that has each run once, Celery's queues and the heartbeat."""
