"""What each concern asks of a task, with defaults that suit the plainest one."""
