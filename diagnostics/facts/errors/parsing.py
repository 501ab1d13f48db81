"""A file does not parse as an ONNX model."""

from diagnostics.facts.facts import Facts
from diagnostics.facts.signature import Event, Signature

UNPARSED = Signature(
    r"protobuf parsing failed",
    r"\bINVALID_PROTOBUF\b",
    r"InvalidProtobuf",
    r"Error parsing message with type '?onnx\w*\.ModelProto",
    r"Unable to parse proto from file",
    r"Failed to parse (?:the )?ONNX model(?: from file|: [^\n]*in function ')",
    r"Check 'm_model->ParseFromIstream",
    r"ORT model verification failed",
    r"Error during import of ONNX model[^\n]*binary protobuf",
)
# Other software prints these too.
UNPARSED_PROTOBUF = Signature(
    r"DecodeError: (?:Error parsing message|Truncated message|Wrong wire type|Tag had invalid wire "
    r"type|Unexpected end-group tag|Field number 0)",
    r"Wire format was corrupt",
    r"failed to decode Protobuf message",
    r"InvalidProtocolBufferException: ",
    r"invalid wire type (?:\d+ at offset|value)",
    r"Error parsing text-format onnx\w*\.ModelProto",
    r"read_proto_from_binary failed",
)


def unparsed(facts: Facts) -> Event | None:
    event = facts.find(UNPARSED)
    return event or (facts.find(UNPARSED_PROTOBUF) if facts.about_onnx else None)
