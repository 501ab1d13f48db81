import os
import sys

import pytest

from diagnostics.lab.sandbox import UnsafeFile, copy_file, read_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and FIFOs")


def test_a_plain_file_is_read_and_copied(folder, tmp_path):
    (folder / "out").mkdir()
    (folder / "out/model.onnx").write_bytes(b"12345")
    assert read_file(folder, "out/model.onnx", max_bytes=5) == b"12345"
    copy_file(folder, "out/model.onnx", tmp_path / "copy", max_bytes=5)
    assert (tmp_path / "copy").read_bytes() == b"12345"


@pytest.mark.parametrize(
    "name", ["link", "hard", "up/secret", "../secret", "ABSOLUTE", "fifo", "dir", "large", "absent"]
)
def test_anything_else_is_refused_and_the_target_is_kept(folder, tmp_path, name):
    secret, target = tmp_path / "secret", tmp_path / "target"
    secret.write_text("key")
    target.write_text("before")
    (folder / "link").symlink_to(secret)
    (folder / "hard").hardlink_to(target)
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "fifo")
    (folder / "dir").mkdir()
    (folder / "large").write_bytes(bytes(11))
    with pytest.raises(UnsafeFile):
        copy_file(folder, secret if name == "ABSOLUTE" else name, target, max_bytes=10)
    assert target.read_text() == "before"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["job", "secret", "target"]
