"""Who plays and who may do what: users, agents, permissions and language models."""
