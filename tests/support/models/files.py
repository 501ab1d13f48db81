"""Files that are not whole models."""

import io
import zipfile

from tests.support.models.blocks import (
    WithData,
    dense,
    dense_external,
)
from tests.support.models.registry import case


@case("file-corrupt")
def truncated() -> bytes:
    """A download that stopped at 60%."""
    whole: bytes = dense().SerializeToString()
    return whole[: len(whole) * 6 // 10]


@case("file-corrupt")
def empty_file() -> bytes:
    """A download that wrote nothing; zero bytes are a valid protobuf message."""
    return b""


@case("file-corrupt")
def git_lfs_pointer() -> bytes:
    """A clone made without Git LFS."""
    return (
        b"version https://git-lfs.github.com/spec/v1\n"
        b"oid sha256:" + b"0123456789abcdef" * 4 + b"\nsize 90387606\n"
    )


@case("file-corrupt")
def html_page() -> bytes:
    """The web page about the file was saved instead of the file."""
    return (
        b'<!DOCTYPE html>\n<html lang="en"><head><title>model.onnx at main</title></head>\n'
        b"<body>This file is too big to display.</body></html>\n"
    )


@case("file-corrupt")
def pytorch_checkpoint() -> bytes:
    """A zip laid out as torch.save writes it (of an empty dict), renamed to .onnx."""
    members = {"data.pkl": b"\x80\x02}q\x00.", "byteorder": b"little", "version": b"3\n"}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(f"model/{name}"), content)
    return buffer.getvalue()


@case("external-data-missing")
def external_data_absent() -> WithData:
    """Only the .onnx file was copied, not the .data file beside it."""
    return WithData(dense_external("external_data_absent")[0], None)


@case("external-data-missing", "file-corrupt")
def external_data_short() -> WithData:
    """The .data file is there but holds half its bytes; either cause is right."""
    proto, data = dense_external("external_data_short")
    return WithData(proto, data[: len(data) // 2])
