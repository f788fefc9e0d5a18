"""What a target should hold: the source's tree, with the plural forms of the locale."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from dragoman.formats.trees.nodes import KeyPath, Node, Segment


@dataclass(slots=True)
class Outline:
    # The source's node, or for a plural form that it lacks, the form that it is made from.
    source: Node
    members: dict[Segment, "Outline"] = field(default_factory=dict)
    # Whether a value is to be given for this leaf. Any other leaf is copied.
    takes_value: bool = False
    # Whether the key is spelled anew, since the source has it under another name or not at all.
    is_renamed: bool = False
    # Kept in a new target, but not added to one that does without it.
    is_optional: bool = False

    @property
    def is_copy(self) -> bool:
        """Whether nothing in it takes a value."""
        return not self.takes_value and all(member.is_copy for member in self.members.values())

    def value_paths(self, path: KeyPath) -> Iterator[KeyPath]:
        if self.takes_value:
            yield path
        for key, member in self.members.items():
            yield from member.value_paths((*path, key))
