"""Calling a language model at any OpenAI-compatible endpoint.

A call ends in one of five ways:

- answered: `replies.answer_in` finds the answer in its `Completion`
- invalid: that raises `UnreadableError`
- blocked: that raises `BlockedError`, since the provider's filter refused the post
- failed for now: `Client.complete` raises `CallError`, and the same call may work later
- fatal: that error is `fatal`, and every later call would fail too
"""
