import sys

from moot.client import ReviewAction, ReviewClient

with ReviewClient(base_url=sys.argv[1]).sync() as env:
    seen = env.reset(task_id="easy", episode_index=2).observation
    search = ReviewAction(action_type="retrieve_precedents", query=seen.post_content[:1000])
    nearest = env.step(search).observation.precedents[0]
    verdict = ReviewAction(action_type=nearest.decision, reason=nearest.reason)
    print(env.step(verdict).reward)
