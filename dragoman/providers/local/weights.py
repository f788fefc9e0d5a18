"""Fetches the local model once, and keeps it in Dragoman's cache. Quick to import."""

import fcntl
import shutil
from collections.abc import Callable
from pathlib import Path

from dragoman.config.providers import split_model
from dragoman.model.failures import ConfigError
from dragoman.settings import load_settings

REPOSITORY = "google-t5/t5-small"
REVISION = "df1b051c49625cf57a3d0d8d3863ed4d13564fe4"
TOKENIZER = "spiece.model"
_FILES = ("config.json", TOKENIZER, "model.safetensors")


def prepare(model: str, announce: Callable[[str], None]) -> None:
    """Does ahead of a session what its first request would otherwise wait for. It blocks."""
    if split_model(model)[0].api != "local" or _folder().exists():
        return
    announce(f"Downloading {REPOSITORY} (230 MB, only once). Its translations are draft quality.")
    model_folder()


def model_folder() -> Path:
    """The converted model. The folder appears whole, so its existence is proof enough."""
    folder = _folder()
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                _install(folder)
    except OSError as error:
        raise ConfigError(f"Cannot keep the model in {folder.parent}: {error}") from error
    return folder


def _folder() -> Path:
    return load_settings().cache / "models" / f"t5-small-{REVISION[:12]}"


def _install(folder: Path) -> None:
    from dragoman.providers.local.conversion import convert

    # An interrupted download resumes from here.
    download = folder.with_suffix(".download")
    _download(download)
    converted = download / "converted"
    converted.mkdir(exist_ok=True)
    convert(download, download / TOKENIZER, converted)
    shutil.copy(download / TOKENIZER, converted)
    converted.rename(folder)
    shutil.rmtree(download)


def _download(destination: Path) -> None:
    from huggingface_hub import hf_hub_download

    try:
        for name in _FILES:
            hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=destination, token=False)
    # The hub's client lets through the errors of whichever HTTP library it is built on.
    except Exception as error:
        raise ConfigError(
            f"Cannot download {REPOSITORY} from Hugging Face (HF_ENDPOINT names a mirror): {error}"
        ) from error
