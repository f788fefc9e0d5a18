"""Validates a feature branch's translations without running anything that the branch brings."""

from dataclasses import dataclass, replace

from dragoman.config.layers import is_l10n_document
from dragoman.model.cache import LruCache
from dragoman.model.failures import ConfigError, Finding
from dragoman.model.items import Config, Validation
from dragoman.model.options import SessionOptions
from dragoman.repository.history import History
from dragoman.service.publishing.configs import read_config
from dragoman.service.publishing.features import feature_changes
from dragoman.service.publishing.sides import files_of
from dragoman.service.types.projects import Project

_IGNORED = "a feature branch cannot change the validation command: the default branch's is used"


@dataclass(frozen=True)
class TrustedValidation:
    # The id of the default branch's tree, with those of the feature's sources and translations
    # that the default branch's L10N.md asks for. A script that the feature changed is not in it.
    tree: str
    # By source, target and locale.
    commands: dict[tuple[str, str, str], Validation | None]

    def applied_to(self, config: Config) -> Config:
        items, ignored = [], set()
        for item in config.items:
            command = self.commands.get((item.source, item.target, item.locale))
            if item.validation and item.validation != command:
                ignored.add(item.validation.declared_in)
            items.append(item if command == item.validation else replace(item, validation=command))
        warnings = (Finding("validation-not-allowed", _IGNORED, p, is_error=False) for p in ignored)
        return replace(config, items=items, warnings=[*config.warnings, *warnings])


_trusted = LruCache[TrustedValidation](32)


def trusted_validation(
    history: History, project: Project, commit: str, trunk: str
) -> TrustedValidation:
    def find() -> TrustedValidation:
        changes, default = feature_changes(history, project, commit, trunk), history.tree(trunk)
        own = [item for item in changes.items.values() if not is_l10n_document(item.source)]
        sources = {item.source: changes.tree.entry(item.source) for item in own}
        try:
            items = read_config(default.with_entries(sources), project, SessionOptions()).items
        except ConfigError:
            items = []
        paths = (
            p for item in items if item.source in sources for p in (item.source, *files_of(item))
        )
        tree = default.with_entries({path: changes.tree.entry(path) for path in paths})
        commands = {(item.source, item.target, item.locale): item.validation for item in items}
        return TrustedValidation(str(tree.id), commands)

    return _trusted.get((history.clone_id, project.model, commit, trunk), find)
