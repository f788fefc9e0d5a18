"""Which of the model's replies were paid for and then bought again, and why."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import datetime
from functools import cache

# A request is in flight from when its activity starts until Temporal has stored the result.
# The model sees only the middle of that, so this many seconds are allowed on either side.
MARGIN = 2.0


@dataclass(frozen=True)
class Accounts:
    requests: int
    spoiled: int
    in_flight: int
    # Good replies whose strings were asked for again, for the same content of the source file.
    repeated: int
    # Those of them that were in flight at no kill.
    unexplained: list
    # Good replies whose strings were asked for again only after their source file had changed.
    overtaken: int


def reckon(people, purchases, kills):
    def was_in_flight(purchase):
        return any(purchase.arrived - MARGIN < kill < purchase.answered + MARGIN for kill in kills)

    version_of = _versions(people)
    latest, repeated, overtaken = {}, {}, set()
    for purchase in purchases:
        version = version_of(purchase)
        for text in zip(purchase.strings, purchase.human, strict=True):
            earlier, its_version = latest.get((purchase.locale, text), (None, None))
            latest[purchase.locale, text] = purchase, version
            if earlier is None or earlier.is_spoiled:
                continue
            if its_version == version:
                repeated[id(earlier)] = earlier
            else:
                overtaken.add(id(earlier))
    return Accounts(
        requests=len(purchases),
        spoiled=sum(purchase.is_spoiled for purchase in purchases),
        in_flight=sum(was_in_flight(each) and not each.is_spoiled for each in purchases),
        repeated=len(repeated),
        unexplained=[purchase for purchase in repeated.values() if not was_in_flight(purchase)],
        overtaken=len(overtaken - repeated.keys()),
    )


def _versions(people):
    """Gives a request's source file: a session sends between its survey and the next one's."""
    sessions = people.list_all("/sessions")
    commits = {session["id"]: session["commit"] for session in sessions if not session["branch"]}
    surveys = sorted(
        (datetime.fromisoformat(entry["at"]).timestamp(), commits[entry["session"]])
        for entry in people.list_all("/activity")
        if entry["action"] == "ITEMS_SURVEYED" and entry["session"] in commits
    )

    @cache
    def last_change(commit, path):
        found = people.repository.git("log", "-1", "--format=%H", commit, "--", path).strip()
        # A feature's page is the same before and after it lands.
        return "" if found in people.landings else found

    def version_of(purchase):
        _, commit = surveys[bisect_right(surveys, (purchase.arrived,)) - 1]
        return purchase.file, last_change(commit, purchase.file)

    return version_of
