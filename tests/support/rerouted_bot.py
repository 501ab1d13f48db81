"""`onnx-triage`, with the public file hosts' requests sent to the FileHost in argument 1."""

import sys

from requests_hardened.ip_filter_adapter import IPFilterAdapter

from bot.cli import main
from tests.support.file_host import sender_to

if __name__ == "__main__":
    IPFilterAdapter.send = sender_to(sys.argv.pop(1))
    main()
