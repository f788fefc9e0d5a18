"""Copies the published benchmark's translations out of clones of their repositories."""

import argparse
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pygit2

from benchmarks.meaning.pairs import SEEN, SOURCE_LOCALE


class Project(NamedTuple):
    repository: str
    commit: str
    # Matches a file's path, with groups for its locale and, if there are several, its page.
    pattern: str


_ANDROID = r"/src/main/res/values(?:-(?P<locale>[\w-]+))?/strings\.xml"
PROJECTS = [
    Project("TeamNewPipe/NewPipe", "79767f95f", f"app{_ANDROID}"),
    Project("AntennaPod/AntennaPod", "b7ee12ccf", f"ui/i18n{_ANDROID}"),
    Project("tuskyapp/Tusky", "43ae0bb45", f"app{_ANDROID}"),
    Project("libre-tube/LibreTube", "fb7dc11e7", f"app{_ANDROID}"),
    Project("cncf/glossary", "ca1dc403", r"content/(?P<locale>[\w-]+)/(?P<page>[\w-]+)\.md"),
    Project(
        "nodejs/nodejs.org",
        "6f94c8a6ab",
        r"apps/site/pages/(?P<locale>[\w-]+)/(?P<page>about/[\w/-]+)\.mdx?",
    ),
    Project(
        "ruby/www.ruby-lang.org",
        "76ac65935",
        r"(?P<locale>\w+)/(?P<page>(?:about|community|documentation|libraries)/[\w/-]+)\.md",
    ),
    Project("jlevy/the-art-of-command-line", "6b50745", r"README(?:-(?P<locale>[\w-]+))?\.md"),
]
_LANGUAGES = "ar de es fr hi it ja ko nl pl ru th tr uk"
# By the names that projects give them, in lower case.
_LOCALES = {
    **{name: name for name in _LANGUAGES.split()},
    **dict.fromkeys(("", "en", "en-us"), SOURCE_LOCALE),
    **dict.fromkeys(("zh", "zh-cn", "zh-hans"), "zh-Hans"),
    **dict.fromkeys(("zh-tw", "zh-hant"), "zh-Hant"),
    "en-gb": "en-GB",
    "pt-br": "pt-BR",
}


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.meaning.collect", description=__doc__
    )
    parser.add_argument("clones", type=Path, help="holds a clone of each, under its own name")
    parser.add_argument("folder", type=Path, help="for `python -m benchmarks.meaning` to read")
    options = parser.parse_args()
    names = {project: project.repository.partition("/")[2] for project in PROJECTS}
    if missing := [p.repository for p in PROJECTS if not (options.clones / names[p]).is_dir()]:
        parser.error(f"clone these into {options.clones}: {', '.join(missing)}")
    for project, name in names.items():
        collect(project, options.clones / name, options.folder / name)


def collect(project, clone, folder):
    repository = pygit2.Repository(clone)
    files = {}
    for path in _git(clone, "ls-tree", "-r", "--name-only", project.commit).splitlines():
        match = re.fullmatch(project.pattern, path)
        if match and (locale := _locale(match["locale"] or "")):
            files[match.groupdict().get("page") or "", locale] = path
    has_pages = any(path.endswith((".md", ".mdx")) for path in files.values())
    origins = _origins(clone, project.commit) if has_pages else {}
    for (page, locale), path in files.items():
        if (source := files.get((page, SOURCE_LOCALE))) is None:
            continue
        copy = folder / page / f"{locale}{Path(path).suffix}"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(_read(repository, project.commit, [path]))
        if has_pages and path != source:
            first_commit, _ = origins[path][-1]
            names = dict.fromkeys(name for _, name in origins[source])
            copy.with_suffix(SEEN).write_bytes(_read(repository, first_commit, names))


def _locale(name):
    name = re.sub(r"_|-r(?=[A-Z]{2}$)", "-", name).lower()
    # "de-DE" is "de".
    return _LOCALES.get(re.sub(r"^(\w\w)-\1$|^(hi)-in$", r"\1\2", name))


def _origins(clone, commit):
    """By today's path, each commit that added or moved the page and its path then, newest first."""
    options = "--topo-order", "--find-renames", "--diff-filter=AR", "--name-status", "--format=%H"
    origins, todays = defaultdict(list), {}
    for line in _git(clone, "log", *options, commit, "--", "*.md", "*.mdx").splitlines():
        _, *paths = line.split("\t")
        if not paths:
            commit = line or commit
            continue
        todays[paths[0]] = today = todays.get(paths[-1], paths[-1])
        origins[today].append((commit, paths[-1]))
    # A page that only a merge added has no known origin.
    return defaultdict(lambda: [("", "")], origins)


def _read(repository, commit, paths):
    """The first of the paths that the commit has, or nothing."""
    tree = repository.revparse_single(commit).peel(pygit2.Tree) if commit else ()
    return next((tree[path].data for path in paths if path and path in tree), b"")


def _git(clone, *arguments):
    return subprocess.check_output(["git", "-C", clone, *arguments], text=True)


if __name__ == "__main__":
    main()
