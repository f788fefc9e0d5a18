"""Code hosts: pull requests, commit statuses and webhooks."""
