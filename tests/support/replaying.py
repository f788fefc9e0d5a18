"""Replays histories in Temporal's sandbox, which also refuses I/O, clocks and chance."""

from google.protobuf.message import Message
from temporalio.api.common.v1 import Payload
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from activities.sealing import codec_of

# Workflows use only the pure parts of these.
RESTRICTIONS = SandboxRestrictions.default.with_passthrough_modules(
    "activities", "annotated_types", "dragoman", "pydantic", "pydantic_core"
)


async def unsealed(client, history):
    """The history with its payloads decrypted, to be searched or saved."""

    async def visit(message):
        if isinstance(message, Payload):
            message.CopyFrom(*await codec_of(client).decode([message]))
            return
        for field, value in message.ListFields():
            # Maps hold only search attributes, which are never sealed.
            if field.message_type and not field.message_type.GetOptions().map_entry:
                for part in [value] if isinstance(value, Message) else value:
                    await visit(part)

    for event in history.events:
        await visit(event)
    return history


async def replay_failure(history, *workflows):
    replayer = Replayer(
        workflows=workflows,
        data_converter=pydantic_data_converter,
        workflow_runner=SandboxedWorkflowRunner(restrictions=RESTRICTIONS),
    )
    return (await replayer.replay_workflow(history, raise_on_replay_failure=False)).replay_failure
