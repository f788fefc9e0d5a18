"""A developer's side of a remote repository, through the real git program."""

import os
import subprocess
from pathlib import Path

BRANCH = "dragoman/translations"

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_AUTHOR_NAME": "Developer",
    "GIT_AUTHOR_EMAIL": "developer@example.invalid",
    "GIT_COMMITTER_NAME": "Developer",
    "GIT_COMMITTER_EMAIL": "developer@example.invalid",
}


def git(folder, *args, check=True):
    done = subprocess.run(["git", *args], cwd=folder, env=ENVIRONMENT, capture_output=True)
    assert done.returncode == 0 or not check, f"git {args}: {done.stdout} {done.stderr}"
    return done.stdout.decode() if done.returncode == 0 else None


class Checkout:
    """Every method looks at the remote as it is now."""

    def __init__(self, url, folder, push_url=None):
        self.url = url
        self.push_url = push_url or url
        self.folder = Path(folder)
        self.folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")
        self.git("remote", "add", "origin", self.push_url)

    def git(self, *args, check=True):
        return git(self.folder, *args, check=check)

    def push(self, files, branch="main", message="Change files"):
        """Commits text, bytes or None (a deletion) by path on the branch; gives the commit."""
        self.switch(branch)
        commit = self.commit(files, message)
        self.git("push", "origin", f"HEAD:refs/heads/{branch}")
        return commit

    def commit(self, files, message="Change files"):
        for path, content in files.items():
            file = self.folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all", "--force")
        self.git("commit", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD").strip()

    def switch(self, branch):
        if tip := self.tip(branch):
            self.git("checkout", "--detach", tip)

    def tip(self, branch=BRANCH):
        self.git("fetch", "--prune", "origin")
        tip = self.git("rev-parse", "--verify", f"refs/remotes/origin/{branch}", check=False)
        return tip and tip.strip()

    def read(self, path, branch=BRANCH):
        """The file's text, or None without such a file or branch."""
        return self.git("show", f"{self.tip(branch)}:{path}", check=False)

    def authors(self):
        """Of the commits that only the translation branch has, oldest first."""
        return self.git("log", "--reverse", "--format=%an", self.tip(), "^origin/main").splitlines()

    def proposed_paths(self, branch=BRANCH, into="main"):
        """What a pull request would show."""
        return self.git("diff", "--name-only", f"origin/{into}...{self.tip(branch)}").splitlines()

    def branches(self):
        listed = self.git("ls-remote", "--heads", "origin").splitlines()
        return sorted(line.partition("refs/heads/")[2] for line in listed)

    def start_branch(self, branch, files, start="main"):
        """Also over one that exists."""
        self.switch(start)
        commit = self.commit(files)
        self.git("push", "--force", "origin", f"HEAD:refs/heads/{branch}")
        return commit

    def is_mergeable(self, branch=BRANCH, into="main"):
        self.switch(into)
        merged = self.git("merge", "--no-commit", "--no-ff", self.tip(branch), check=False)
        self.git("reset", "--hard")
        return merged is not None

    def merge(self, style="squash", branch=BRANCH, into="main"):
        """Brings the translation branch to main by "squash", "merge" or "rebase"."""
        self.switch(into)
        if style == "rebase":
            self.git("rebase", "--force-rebase", "HEAD", self.tip(branch))
        else:
            self.git("merge", "--squash" if style == "squash" else "--no-ff", self.tip(branch))
        if style == "squash":
            self.commit({}, "Add translations")
        self.git("push", "origin", f"HEAD:refs/heads/{into}")
        return self.tip(into)

    def delete_branch(self, branch=BRANCH):
        self.git("push", "origin", "--delete", branch)

    def edit(self, path, old, new, branch="main"):
        text = self.read(path, branch)
        assert old in text, f"{old!r} is not in {path}:\n{text}"
        return self.push({path: text.replace(old, new, 1)}, branch)


def new_remote(folder, files=None):
    """A developer's checkout of a new bare repository, which holds the files."""
    bare = folder / "remote.git"
    bare.mkdir(parents=True)
    git(bare, "init", "--bare", "--initial-branch=main")
    checkout = Checkout(str(bare), folder / "checkout")
    if files:
        checkout.push(files)
    return checkout
