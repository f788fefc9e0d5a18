"""py3langid's identifier, with its two large tables left in temporary files.

They take 67 MB, of which a sentence needs a few hundred entries.
"""

import lzma
import os
import shutil
import sys
from array import array
from math import prod
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZipFile

import numpy
from numpy.lib.format import read_array_header_1_0, read_magic
from numpy.typing import NDArray
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier


class _Table:
    def __init__(self, model: ZipFile, name: str) -> None:
        with model.open(f"{name}.npy") as stored, TemporaryFile() as file:
            read_magic(stored)
            shape, _, self._type = read_array_header_1_0(stored)
            shutil.copyfileobj(stored, file)
            self._file = os.dup(file.fileno())
        self._row_bytes = self._type.itemsize * prod(shape[1:])


class _Moves(_Table):
    """By state and byte, the next state of the automaton that finds letter sequences."""

    def __getitem__(self, index: int) -> int:
        size = self._row_bytes
        return int.from_bytes(os.pread(self._file, size, index * size), sys.byteorder)


class _Weights(_Table):
    """By letter sequence, a weight for each language."""

    def __getitem__(self, indexes: NDArray[numpy.intp]) -> NDArray[Any]:
        size = self._row_bytes
        rows = [os.pread(self._file, size, index * size) for index in indexes.tolist()]
        return numpy.frombuffer(b"".join(rows), self._type).reshape(len(rows), -1)


def load_identifier() -> Any:
    with lzma.open(MODEL_DIR / MODEL_FILE) as packed, TemporaryFile() as unpacked:
        shutil.copyfileobj(packed, unpacked)
        unpacked.seek(0)
        with numpy.load(unpacked) as model, ZipFile(unpacked) as tables:
            return LanguageIdentifier(
                _Weights(tables, "ptc"),
                model["pc"],
                model["classes"].tolist(),
                _Moves(tables, "nextmove"),
                array("i", model["out_feat"].astype("i").tobytes()),
                tk_row=array("I", model["nextmove_row"].astype("I").tobytes()),
            )
