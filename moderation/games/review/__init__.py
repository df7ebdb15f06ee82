"""The review task: search the precedents, then decide a report or an appeal."""
