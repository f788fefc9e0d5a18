"""A project's translation branch and its one pull request."""
