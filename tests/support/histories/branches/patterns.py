"""Draws the steps of a history with branches. The words are those of `scripts.py`."""

# What a developer does to the sources, on any branch.
_CHANGES = {
    "reword A": 8,
    "reword B|any": 5,
    "insert A|any new": 6,
    "add_file new": 2,
    "delete B|any": 2,
    "remove any": 1,
    "reorder A|any": 1,
    "rename_key A|key": 1,
    "split B|any": 1,
    "move A|A|any source|target|lockfile": 4,
}
# F stands for the feature, C for a change, and L for a locale.
_OF_A_FEATURE = {
    "on F C": 5,
    "on F C; translate F": 4,
    "translate": 3,
    "review F L own|own|A|B lightly|wholly": 9,
    "on F fix L own|A lightly|wholly": 2,
    "accept F merge|squash|rebase kept|deleted": 5,
    "rebase F": 2,
    "catch_up F": 2,
    "amend F own|A": 2,
    "reset F": 1,
    "rename F": 1,
}
_ENDS = {
    "ship F merge|squash|rebase kept|deleted": 6,
    "accept F merge|squash|rebase kept|deleted; ship F merge|squash|rebase kept|deleted": 4,
    "ship F merge|squash|rebase kept; translate; drop F": 2,
    "ship F merge|squash|rebase kept|deleted; revise": 2,
    "ship F merge|squash|rebase kept|deleted; C": 2,
    "drop F": 2,
}
_OF_THE_DEFAULT_BRANCH = {
    "C": 6,
    "C; translate": 6,
    "reword A; translate; review main L A lightly|wholly": 3,
    "review main L A|B|any lightly|wholly": 2,
    "fix L A|B lightly|wholly": 2,
    "publish L A|key": 3,
    "merge L squash|merge kept|deleted": 6,
    "switch": 4,
    "reword B; translate; review main L B lightly|wholly; publish L key; switch": 2,
}
_STARTS = {
    "settle": 5,
    "switch; settle": 3,
    "switch; translate; merge L squash|merge kept|deleted": 1,
    "translate": 1,
}


def random_patterns(chance):
    """Each branch has a story of its own, and they are told in turns."""

    def pick(weights, count=1):
        return chance.choices(list(weights), list(weights.values()), k=count)

    def filled(pattern, feature=""):
        pattern = pattern.replace("F", feature).replace("L", "de|fr")
        return pattern.replace("C", *pick(_CHANGES))

    stories = [list(map(filled, pick(_OF_THE_DEFAULT_BRANCH, chance.randint(1, 4))))]
    for feature in ("export", "search", "themes")[: chance.choice((0, 1, 1, 1, 1, 2, 2, 3))]:
        middle = pick(_OF_A_FEATURE, chance.randint(1, 3))
        story = ["on F C; translate F", *middle, *pick(_ENDS)]
        stories.append([filled(pattern, feature) for pattern in story])
    turns = [story for story in stories for _ in story]
    chance.shuffle(turns)
    return [filled(*pick(_STARTS)), *(story.pop(0) for story in turns)]
