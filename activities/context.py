"""What every activity and every API operation works with."""

from dataclasses import dataclass
from urllib.parse import quote

from temporalio.client import Client

from activities.workflow_client import WorkflowClient
from dragoman.service.store.database import Database
from dragoman.settings import Settings


@dataclass(frozen=True)
class Context:
    # These name the servers in use, also where Dragoman runs them itself.
    settings: Settings
    database: Database
    temporal: Client
    build_id: str

    @property
    def workflows(self) -> WorkflowClient:
        return WorkflowClient(self.temporal, self.database, self.settings)

    def web_ui_link(self, workflow_id: str, run_id: str | None = None) -> str | None:
        """The workflow's page in Temporal's Web UI, if the address of that is known."""
        if self.settings.temporal_ui_url is None:
            return None
        parts = ["namespaces", self.temporal.namespace, "workflows", workflow_id]
        if run_id:
            parts += [run_id, "history"]
        path = "/".join(quote(part, safe="") for part in parts)
        return f"{self.settings.temporal_ui_url.rstrip('/')}/{path}"
