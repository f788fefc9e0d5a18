"""Which function handles which message."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from activities import analysis, glossary, sync
from activities.context import Context
from dragoman.service.messages import Message
from dragoman.service.types.jobs import MessageType, Order

# A handler may run more than once for one message. It returns any messages that follow from it,
# and raises UnavailableError to be tried again or another DragomanError to fail for good.
Handler = Callable[[Context, Message], Awaitable[Sequence[Order] | None]]

HANDLERS: Mapping[MessageType, Handler] = {
    MessageType.SYNC_START: sync.sync_everything,
    MessageType.REPO_PUSH_SYNC: sync.sync_changed_files,
    # The first files are rendered like any others, so a late setup cannot empty them.
    MessageType.CDN_SETUP: sync.upload_to_cdn,
    MessageType.CDN_UPLOAD: sync.upload_to_cdn,
    MessageType.CDN_MERGE: sync.merge_into_cdn,
    MessageType.CDN_CLEANUP: sync.empty_cdn,
    MessageType.PUBLISH_BATCH: sync.publish_batch,
    MessageType.GLOSSARY_SYNC: glossary.sync_glossary,
    MessageType.AI_CONTEXT_ANALYSIS: analysis.analyse_website,
    MessageType.REPO_ANALYSIS: analysis.analyse_repository,
}
