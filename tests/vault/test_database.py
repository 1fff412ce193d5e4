import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event, make_url

from presidio_ko import Vault, VaultError
from presidio_ko.vault import sqlite_file


def test_a_checkpoint_runs_only_while_writers_are_locked_out(
    tmp_path, key, hide, restore, monkeypatch
):
    monkeypatch.setattr(sqlite_file, "CHECKPOINT_BYTES", 100_000)
    vault, could_write = Vault(tmp_path / "v.db", key=key), []
    database = vault._keyring.database

    @event.listens_for(database._engine, "before_cursor_execute")
    def try_to_write(_connection, _cursor, statement, *_):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(tmp_path / "v.db", timeout=0)) as other:
                try:
                    could_write.append(other.execute("BEGIN IMMEDIATE"))
                except sqlite3.OperationalError:
                    could_write.append(False)

    values = [f"A{number}" for number in range(40)]
    tokens = [hide(vault, value)[0] for value in values]
    assert 2 <= len(could_write) < 20
    assert not any(could_write)
    assert (tmp_path / "v.db-wal").stat().st_size < 200_000
    with database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA wal_autocheckpoint").scalar() == 0
    assert restore(vault, tokens) == values


def test_a_read_only_vault_is_called_that(location, vault, key, hide):
    hide(vault, "김철수")
    if location.startswith("sqlite"):
        # File modes do not hold for root, and this gives the same result code.
        read_only = Vault(location, key=key, tenant="hr")
        engine = read_only._keyring.database._engine
        event.listen(engine, "checkout", lambda raw, *_: raw.execute("PRAGMA query_only=ON"))
    else:
        url = make_url(location)
        options = url.query["options"] + " -cdefault_transaction_read_only=on"
        read_only = Vault(url.update_query_dict({"options": options}), key=key, tenant="hr")
    assert read_only.verify_audit() == 2
    with pytest.raises(VaultError, match="it is read-only"):
        hide(read_only, "이영희")
