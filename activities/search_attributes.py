"""What workflows can be found by, in the Web UI and with `temporal workflow list`."""

from temporalio.common import SearchAttributeKey

# The project's slug, `account/project`.
PROJECT = SearchAttributeKey.for_keyword("Project")
# A keyword of Temporal's query language, so a query must put it in backticks.
COMMIT = SearchAttributeKey.for_keyword("Commit")
OUTCOME = SearchAttributeKey.for_keyword("Outcome")
# The ID of the first session of a lineage.
LINEAGE = SearchAttributeKey.for_keyword("Lineage")

ALL = (PROJECT, COMMIT, OUTCOME, LINEAGE)

RUNNING_SESSIONS = "WorkflowType = 'Session' AND ExecutionStatus = 'Running'"


def quoted(value: str) -> str:
    """A string literal for a visibility query."""
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
