spec_version: 1
name: moot
description: Content moderation against a policy and its precedents, graded deterministically.
type: space
runtime: django
app: moot.asgi:application
port: 8000
validation:
  reward:
    # Of the review environment, which the bare host serves. A repeated, irrelevant search is -0.3.
    range: [-0.3, 1.0]
    floor_margin: 0.1
  resources:
    cpu: 1
    memory_mb: 1024
    disk_mb: 1024
    episode_timeout_s: 300
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [content-moderation]
