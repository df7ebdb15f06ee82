"""The OpenEnv protocol. docs/agents.md describes it from the agent's side."""
