"""Large models that cost no time and no disk to make."""

from pathlib import Path

from onnx import TensorProto

from tests.support.models.blocks import F32, model, node, value


def _header(field: int, length: int) -> bytes:
    encoded = bytearray([field << 3 | 2])
    while length >= 0x80:
        encoded.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*encoded, length])


def write_sparse(path: Path, rows: int, columns: int = 1000) -> Path:
    """A table look-up whose float32 table is a hole in the file."""
    proto = model(
        [node("Gather", "table ids", "y")],
        [value("ids", TensorProto.INT64, "n")],
        [value("y", F32, "n", columns)],
    )
    size = 4 * rows * columns
    tensor = TensorProto(name="table", data_type=F32, dims=[rows, columns]).SerializeToString()
    tensor += _header(9, size)
    graph = _header(5, len(tensor) + size) + tensor
    # A second `graph` field is merged into the first.
    with path.open("wb") as file:
        file.write(proto.SerializeToString() + _header(7, len(graph) + size) + graph)
        file.truncate(file.tell() + size)
    return path
