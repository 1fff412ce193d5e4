import itertools
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from presidio_ko import Vault

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]
VALUES = [f"A{number:05}" for number in range(120)]


def start(work):
    """Run `work(send)` in a forked process. Returns the process and the end to receive from."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(sender.send,), daemon=True)
    process.start()
    sender.close()
    return process, receiver


def in_batches(hide, vault):
    return [
        text
        for first in range(0, len(VALUES), 10)
        for text in hide(
            vault, *VALUES[first : first + 10], operator="faker_rewrite", entity="USER_ID"
        )
    ]


def test_four_processes_create_one_vault_and_write_the_same_values(
    location, key, hide, restore, sql
):
    ready = multiprocessing.get_context("fork").Barrier(4)

    def work(send):
        ready.wait(60)
        send(in_batches(hide, Vault(location, key=key)))

    results = [receiver.recv() for _, receiver in [start(work) for _ in range(4)]]
    vault = Vault(location, key=key)
    assert results == [results[0]] * 4
    assert restore(vault, results[0]) == VALUES
    assert sql("SELECT count(*) FROM presidio_ko_aliases") == [(len(VALUES),)]
    stored = [r["counts"]["USER_ID"] for r in vault.audit_records() if r["action"] == "store"]
    assert sum(stored) == len(VALUES)
    assert vault.verify_audit() == len(stored) + 2


def test_kill_in_mid_batch_loses_no_token_that_was_returned(location, key, hide, restore, sql):
    def work(send):
        vault, batches = Vault(location, key=key), itertools.count(1)

        @event.listens_for(vault._keyring.database._engine, "after_cursor_execute")
        def die_before_the_third_commit(_connection, _cursor, statement, *_):
            if statement.startswith("INSERT INTO presidio_ko_originals") and next(batches) == 3:
                os.kill(os.getpid(), signal.SIGKILL)

        for first in (0, 40, 80):
            send(hide(vault, *VALUES[first : first + 40]))

    process, receiver = start(work)
    returned = receiver.recv() + receiver.recv()
    process.join(60)
    assert process.exitcode == -signal.SIGKILL
    assert sql("SELECT count(*) FROM presidio_ko_originals") == [(80,)]
    vault = Vault(location, key=key)
    assert restore(vault, returned) == VALUES[:80]
    assert restore(vault, hide(vault, *VALUES)) == VALUES
    assert vault.verify_audit() > 0


def test_a_vault_opened_before_a_fork_serves_both_sides(vault, hide, restore):
    hide(vault, "김철수")
    process, receiver = start(lambda send: send(hide(vault, "이영희")))
    ours = hide(vault, "박민수")
    theirs = receiver.recv()
    process.join(60)
    assert restore(vault, ours + theirs) == ["박민수", "이영희"]


def test_threads_share_one_vault(vault, hide, restore):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: in_batches(hide, vault), range(4)))
    assert results == [results[0]] * 4
    assert restore(vault, results[0]) == VALUES
    assert vault.verify_audit() > 0
