from dragoman.model.failures import Failure, FailureKind
from dragoman.model.plans import Rejection
from dragoman.model.progress import ItemProgress, Progress
from dragoman.sessions.finishing import after_rejection


def progress(translations, basis="b", since=1.0, **repair):
    return Progress({"de/a.md": ItemProgress(basis, since, translations, **repair)})


def test_patches_add_withdraw_and_release():
    state = progress({"one": "eins", "two": "zwei"})
    state.apply(progress({"two": None, "three": "drei"}))
    assert state == progress({"one": "eins", "three": "drei"})
    state.apply(Progress({"de/a.md": None}))
    assert state == Progress()


def test_work_on_another_basis_replaces_what_was_there():
    state = progress({"one": "eins"})
    state.apply(progress({"two": "deux"}, basis="other"))
    assert state == progress({"two": "deux"}, basis="other")


def test_old_progress_expires():
    state = progress({"one": "eins"}, since=100)
    assert (state.without_expired(99), state.without_expired(101)) == (state, Progress())


def test_a_repair_withdraws_only_the_blamed_translations():
    state = progress({"one": "eins", "two": "zwei"})
    rejection = Rejection(Failure(FailureKind.MARKDOWN_STRUCTURE, "a list appeared"), ["two"])
    state.apply(Progress({"de/a.md": after_rejection(state.items["de/a.md"], rejection, 2)}))
    assert state == progress({"one": "eins"}, repairs=1, rejection="a list appeared")
