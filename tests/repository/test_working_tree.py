"""Files in a folder on this machine."""

import os

from dragoman.repository.working_tree import WorkingTree


def test_a_large_file_is_read_afresh_whatever_its_size_and_time(tmp_path):
    file, tree = tmp_path / "large.json", WorkingTree(tmp_path)
    body = b"x" * 400_000
    for data in (body, body, body + b"y", body + b"z", body, body[:-1], b"y" + body[:-2]):
        file.write_bytes(data)
        os.utime(file, (0, 0))
        assert tree.read("large.json") == data
    assert tree.read("large.json") is tree.read("large.json")
