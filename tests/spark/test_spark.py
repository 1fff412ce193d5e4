"""`anonymize_column` and `anonymize_rows` on real PySpark, with two workers."""

import os
import shutil
import sys
import uuid
from datetime import date, datetime

import pytest
from sqlalchemy import create_engine, make_url

from presidio_ko import ConfigurationError, Deidentifier, InputError, Policy, Vault
from presidio_ko.spark import anonymize_column, anonymize_rows

pyspark = pytest.importorskip("pyspark", reason="needs the 'spark' extra")

NAMES = ["김하늘", "이서준", "박지민"]
TEXTS = [f"담당자 {NAMES[n % 3]} 과장의 메일은 user{n % 7}@example.com입니다." for n in range(40)]
ROWS = list(enumerate([*TEXTS, None, "", "😀 특이 사항 없음"]))


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    if not shutil.which("java") and "JAVA_HOME" not in os.environ:
        pytest.skip("Spark needs Java: source .ci/deploy")
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "4",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        # Two cores, and two attempts at each task.
        with (
            SparkSession.builder.master("local[2,2]").config(map=settings).getOrCreate() as session
        ):
            yield session


@pytest.fixture
def frame(spark):
    return spark.createDataFrame(ROWS, "id int, text string").repartition(4)


@pytest.fixture
def postgres():
    server = os.environ.get("PRESIDIO_KO_TEST_POSTGRES_URL")
    if not server:
        pytest.skip(
            "no PostgreSQL server: set PRESIDIO_KO_TEST_POSTGRES_URL, or source .ci/postgres"
        )
    url, name = make_url(server), f"spark_{uuid.uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


def column_of(frame, name="text"):
    return [row[name] for row in sorted(frame.collect(), key=lambda row: row.id)]


def in_one_process(deid):
    return [text if text is None else deid.anonymize(text).text for _, text in ROWS]


def test_output_equals_one_process_and_each_worker_loads_the_model_once(frame):
    from pyspark.sql.functions import pandas_udf

    @pandas_udf("int")
    def model_loads(texts):
        from presidio_ko.ner.tagger import _cached_tagger

        return texts.map(lambda _: _cached_tagger.cache_info().misses)

    result = anonymize_column(frame.withColumnRenamed("text", "a.b"), "a.b", output_column="clean")
    assert column_of(result, "clean") == in_one_process(Deidentifier())
    assert column_of(result, "clean")[0] == "담당자 <PERSON> 과장의 메일은 <EMAIL_ADDRESS>입니다."
    assert result.columns == ["id", "a.b", "clean"]
    assert {row[0] for row in frame.select(model_loads("id")).collect()} - {0} == {1}


def test_a_shared_vault_survives_retried_tasks_and_restores(frame, postgres, key_file, tmp_path):
    def fail_once(rows):
        rows, task = list(rows), pyspark.TaskContext.get()
        (tmp_path / f"attempt-{task.partitionId()}-{task.attemptNumber()}").touch()
        if task.attemptNumber() == 0:
            raise OSError("the disk went away after the tokens were stored")
        return rows

    result = anonymize_column(
        frame, "text", policy="llm", vault=postgres, key_file=key_file, tenant="hr"
    )
    texts = [row.text for row in sorted(result.rdd.mapPartitions(fail_once).collect())]
    assert len(list(tmp_path.glob("attempt-*"))) == 8

    with Vault(postgres, key_file=key_file, tenant="hr") as vault:
        stores = [record for record in vault.audit_records() if record["action"] == "store"]
        assert sum(record["counts"].get("EMAIL_ADDRESS", 0) for record in stores) == 7
        assert {record["actor"] for record in stores} == {"spark"}
        deid = Deidentifier("llm", vault=vault)
        assert texts == in_one_process(deid)
        assert not any(name in text for name in NAMES for text in texts[:40])
        assert deid.restore(texts[:40]).text == TEXTS


def test_executors_read_the_directory(frame, tmp_path):
    staff = tmp_path / "staff.csv"
    staff.write_text("name,team\n김하늘,플랫폼개발팀\n", encoding="utf-8")
    texts = column_of(anonymize_column(frame, "text", policy="department", directory=staff))
    assert texts[0].startswith("담당자 [이름:플랫폼개발팀 보호] 과장")
    assert texts == in_one_process(Deidentifier("department", directory=staff))


def test_no_key_travels_with_the_job(frame, key_file, tmp_path, monkeypatch, capsys):
    from pyspark.core import rdd

    shipped, prepare = [], rdd._prepare_for_python_RDD

    def recording(*arguments):
        prepared = prepare(*arguments)
        shipped.append(bytes(prepared[0]))
        return prepared

    monkeypatch.setattr(rdd, "_prepare_for_python_RDD", recording)
    policy = tmp_path / "policy.yaml"
    policy.write_text("extends: rag\noperators: {URL: {type: encrypt, key: sixteen-byte-key}}")
    anonymize_column(
        frame, "text", policy=policy, vault=tmp_path / "v.db", key_file=key_file
    ).explain(True)
    seen = b"".join(shipped) + capsys.readouterr().out.encode()
    assert bytes(key_file) in seen
    assert key_file.read_bytes().strip() not in seen
    assert b"sixteen-byte-key" not in seen


def test_a_row_that_is_not_utf8_fails_the_job_without_being_quoted(spark):
    rows = [(b"hong@example.com " + "홍길동".encode("cp949"),)]
    frame = spark.createDataFrame(rows, "raw binary").selectExpr("cast(raw as string) text")
    with pytest.raises(Exception, match="A row is not UTF-8") as caught:
        anonymize_column(frame, "text").collect()
    assert "hong@" not in str(caught.value)


def test_a_policy_that_differs_on_the_executor_fails_the_job(frame, tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("extends: placeholder")
    result = anonymize_column(frame, "text", policy=policy)
    policy.write_text("operators: {DEFAULT: {type: keep}}")
    with pytest.raises(Exception, match="copy of the policy differs"):
        result.collect()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": "rag"}, "needs both"),
        ({"policy": Policy()}, "name or a path"),
        ({"vault": "postgresql://app:hunter2@localhost/pii", "key_file": "k"}, "PGPASSFILE"),
        ({"vault": "postgresql://localhost/pii?password=hunter2", "key_file": "k"}, "PGPASSFILE"),
        ({"vault": "vault.db", "key_file": b"hunter2"}, "name or a path"),
        ({"entities": "PERSN"}, "Did you mean 'PERSON'"),
        ({"column": "txet"}, "Did you mean 'text'"),
    ],
)
def test_wrong_options_fail_on_the_driver(frame, options, message):
    with pytest.raises(ConfigurationError, match=message) as caught:
        anonymize_column(frame, **{"column": "text", **options})
    assert "hunter2" not in str(caught.value)


def test_a_number_column_is_refused(frame):
    with pytest.raises(InputError, match="type int"):
        anonymize_column(frame, "id")


def test_a_cluster_refuses_sqlite(frame, monkeypatch):
    monkeypatch.setattr(type(frame.sparkSession.conf), "get", lambda *_: "yarn")
    with pytest.raises(ConfigurationError, match="needs a PostgreSQL vault"):
        anonymize_column(frame, "text", policy="rag", vault="vault.db", key_file="master.key")


def test_whole_rows_equal_records_and_groups_span_partitions(spark, key_file, tmp_path):
    policy = tmp_path / "research.yaml"
    policy.write_text(
        """
        fields:
          성명: drop
          환자번호: keep
          나이: {type: number_generalization, width: 10, top: 80}
          입원일: {type: date_shift, subject: 환자번호}
          접수시각: {type: date_shift, subject: 환자번호}
        k_anonymity: {k: 4, quasi: [나이]}
        """
    )
    schema = """`환자번호` int, `성명` string, `나이` int, `입원일` date, `접수시각` timestamp_ntz,
        `보호자` struct<`휴대폰`: bigint, `횟수`: int>, `이메일` array<string>, `주문일` timestamp"""
    moment = datetime(2026, 3, 2, 9)
    rows = [
        (n, "김하늘", age, date(2026, 3, 2), moment, (1023456789, 2), ["a@example.com"], moment)
        for n, age in enumerate([31, 32, 33, 34, 103])
    ]
    frame = spark.createDataFrame(rows, schema).repartition(2)
    keyed = {"vault": tmp_path / "vault.db", "key_file": key_file}

    result = anonymize_rows(frame, policy=policy, **keyed)

    records = [row.asDict(recursive=True) for row in frame.sort("환자번호").collect()]
    with Vault(keyed["vault"], key_file=key_file) as vault:
        expected = list(Deidentifier(policy, vault=vault).anonymize_records(records))
    assert [row.asDict(recursive=True) for row in result.sort("환자번호").collect()] == expected
    assert [each["나이"] for each in expected] == ["30-39"] * 4
    assert dict(result.dtypes)["입원일"] == "date"
    with pytest.raises(InputError, match="no column '나이'"):
        anonymize_rows(frame.drop("나이"), policy=policy, **keyed)
