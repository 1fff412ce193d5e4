"""A log without personal values, in its messages, arguments or tracebacks.

python examples/hidden_logs.py
"""

import logging
import sys

from presidio_ko.integrations.logging import AnonymizingFormatter

if __name__ == "__main__":
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(AnonymizingFormatter("%(asctime)s %(levelname)s %(message)s"))
    logger = logging.getLogger("payments")
    logger.addHandler(handler)

    logger.warning("문자 발송 실패: %s", {"name": "김민준", "phone": "010-2345-6789"})
    try:
        int("900101-1234567")
    except ValueError:
        logger.exception("본인 확인 실패")
