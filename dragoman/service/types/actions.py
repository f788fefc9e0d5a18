"""The typed steps that make up the activity log."""

from enum import StrEnum, auto


class Action(StrEnum):
    """Stored by name. Each part of the product has a subclass."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name


class ServiceAction(Action):
    PROJECT_CREATED = auto()
    PROJECT_CHANGED = auto()
    CREDENTIAL_SAVED = auto()
    CREDENTIAL_REMOVED = auto()
    WEBHOOK_RECEIVED = auto()
    POLL_FOUND_COMMIT = auto()
    SESSION_QUEUED = auto()
    SESSION_NOT_STARTED = auto()
    SESSION_CANCEL_REQUESTED = auto()
    MESSAGE_WAITING = auto()
    MESSAGE_FAILED = auto()
    JOB_CANCELLED = auto()


class BranchAction(Action):
    FEATURE_MERGED = auto()
    FEATURE_DELETED = auto()
    FEATURE_WAITING = auto()
    BRANCH_REMOVED = auto()
    BRANCH_NOT_REMOVED = auto()
    HUMAN_TEXT_DISCARDED = auto()


class SessionAction(Action):
    SESSION_STARTED = auto()
    PROGRESS_INHERITED = auto()
    ITEMS_SURVEYED = auto()
    REPAIR_STARTED = auto()
    ITEM_FAILED = auto()
    ITEMS_SAVED = auto()
    CONTINUATION_SCHEDULED = auto()
    SESSION_SUCCEEDED = auto()
    SESSION_FAILED = auto()
    SESSION_CANCELLED = auto()
    SESSION_SUPERSEDED = auto()


class SyncAction(Action):
    SYNC_STARTED = auto()
    FETCH_FILES = auto()
    FILES_FETCHED = auto()
    CATALOG_UNREADABLE = auto()
    COMPARE_KEYS = auto()
    KEYS_ADDED = auto()
    KEYS_REMOVED = auto()
    KEYS_UPDATED = auto()
    CHANGED_IN_REPOSITORY = auto()
    CONFLICTS_DETECTED = auto()
    VALUES_REJECTED = auto()
    UPDATE_DATABASE = auto()
    PR_GENERATION_STARTED = auto()
    PR_CREATED = auto()
    PR_UPDATED = auto()
    BRANCH_PUSHED = auto()
    SYNC_COMPLETED = auto()

    PUBLISH_STARTED = auto()
    CONFLICTS_HELD_BACK = auto()
    PUBLISH_COMPLETED = auto()

    CDN_UPDATE_STARTED = auto()
    CDN_FILES_UPLOADED = auto()
    CDN_MANIFEST_UPDATED = auto()
    CDN_FILES_DELETED = auto()
    CDN_UPDATE_COMPLETED = auto()
    CDN_SKIPPED = auto()

    TRANSLATION_EDITED = auto()
    TRANSLATIONS_APPROVED = auto()
    SUGGESTION_MADE = auto()
    COMMENT_ADDED = auto()
    COMMENT_REMOVED = auto()
    CONFLICT_RESOLVED = auto()


class GlossaryAction(Action):
    TERM_SAVED = auto()
    TERM_REMOVED = auto()
    GLOSSARY_IMPORTED = auto()
    GLOSSARY_IMPORT_UNDONE = auto()
    CONTEXT_CHANGED = auto()
    GLOSSARY_SYNC_STARTED = auto()
    GLOSSARY_SYNC_SKIPPED = auto()
    DEEPL_GLOSSARY_CREATED = auto()
    DEEPL_GLOSSARY_DELETED = auto()
    DEEPL_DICTIONARY_WRITTEN = auto()
    DEEPL_DICTIONARY_REMOVED = auto()
    DEEPL_DICTIONARY_REFUSED = auto()
    GLOSSARY_SYNC_COMPLETED = auto()


class AnalysisAction(Action):
    CONTEXT_ANALYSIS_STARTED = auto()
    CRAWL_STARTED = auto()
    CRAWL_REUSED = auto()
    CRAWL_COMPLETED = auto()
    MODEL_ANSWERED = auto()
    CONTEXT_PROPOSED = auto()
    CONTEXT_ANALYSIS_COMPLETED = auto()
    REPO_ANALYSIS_STARTED = auto()
    FRAMEWORKS_DETECTED = auto()
    TRANSLATIONS_FOUND = auto()
    TERMS_PROPOSED = auto()
    REPO_ANALYSIS_COMPLETED = auto()
    PROPOSALS_ACCEPTED = auto()
    PROPOSALS_DISMISSED = auto()


class ReleaseAction(Action):
    ROLLOUT_AWAITED = auto()
    RUNNER_LAUNCHED = auto()
    RECOVERY_QUEUED = auto()
    SESSION_STRANDED = auto()
