import io
import logging
import logging.config

import pytest

from presidio_ko import Deidentifier, Policy
from presidio_ko.integrations.logging import AnonymizingFormatter
from presidio_ko.ner.network import Network


def logger_with(formatter):
    logger, stream = logging.Logger("test"), io.StringIO()
    logger.addHandler(handler := logging.StreamHandler(stream))
    handler.setFormatter(formatter)
    return logger, stream.getvalue


def test_message_arguments_extras_and_traceback_are_hidden_without_the_model(monkeypatch):
    monkeypatch.setattr(Network, "__init__", None)
    logger, written = logger_with(AnonymizingFormatter("%(asctime)s %(to)s %(message)s"))
    try:
        int("-".join(["900101", "1234567"]))
    except ValueError:
        fields = {"birth_date": "850312"}
        logger.exception("%s 실패 %r", "010-2345-6789", fields, extra={"to": "a@example.com"})
    first, *traceback = written().splitlines()
    assert first[:4].isdigit()
    assert first[24:] == "<EMAIL_ADDRESS> <PHONE_NUMBER> 실패 {'birth_date': '<DATE_OF_BIRTH>'}"
    assert traceback[-1].endswith("'<KR_RRN>'")


@pytest.mark.parametrize(("use_model", "name"), [(False, "김민준"), (True, "김*준")])
def test_the_policy_applies_and_the_model_runs_if_asked(use_model, name):
    deid = Deidentifier(Policy(extends="mask", allow=["02-2345-6789"]))
    logger, written = logger_with(AnonymizingFormatter(deid=deid, use_model=use_model))
    logger.error("김민준 씨가 02-2345-6789와 010-2345-6789로 연락했습니다.")
    assert written() == f"{name} 씨가 02-2345-6789와 010-****-6789로 연락했습니다.\n"


def test_a_record_that_cannot_be_formatted_is_withheld(capsys):
    logger, written = logger_with(AnonymizingFormatter())
    logger.error("%d", "010-2345-6789")
    assert "withheld (TypeError)" in written()
    assert "6789" not in written() + capsys.readouterr().err


def test_a_record_that_is_logged_while_checking_another_does_not_recurse():
    def log_again(value):
        logger.error("다시 010-2345-6789")
        return "X"

    deid = Deidentifier(Policy(operators={"PHONE_NUMBER": {"type": "custom", "lambda": log_again}}))
    logger, written = logger_with(AnonymizingFormatter(deid=deid))
    logger.error("010-2345-6789")
    inner, outer = written().splitlines()
    assert ("withheld" in inner, outer) == (True, "X")


def test_dict_config_can_name_it():
    entry = {"class": "presidio_ko.integrations.logging.AnonymizingFormatter", "format": "{message}!", "style": "{"}  # fmt: skip
    logger, written = logger_with(logging.config.DictConfigurator({}).configure_formatter(entry))
    logger.error("010-2345-6789")
    assert written() == "<PHONE_NUMBER>!\n"


def test_the_examples(run_example):
    log = run_example("hidden_logs.py")
    logging.getLogger("payments").handlers.clear()
    assert "<KR_RRN>" in log
    assert not any(value in log for value in ("김민준", "2345", "1234567"))
    assert run_example("chat.py").splitlines()[2:] == [
        "The model reads: [인물1-이름] 씨에게 보낼 안내문을 써 줘.",
        "The user reads:  김민준은 010-2345-6789로 안내를 받습니다.",
    ]
