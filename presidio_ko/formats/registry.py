"""Which format a file has. Each format's module, and its libraries, load on first use."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import PurePath

from presidio_ko._support.extras import require_extra
from presidio_ko._support.validation import unknown
from presidio_ko.errors import ConfigurationError, InputError
from presidio_ko.formats.editing import Job


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    function: str
    suffixes: str
    libraries: tuple[str, ...] = ()
    is_archive: bool = False
    #: It is written as text, unless the same format is asked for.
    becomes_text: bool = False
    is_picture: bool = False
    #: The suffix of the other format in which it is always written, as ".xlsx" for XLS.
    new_suffix: str | None = None
    #: Another format's output may not end in one of its suffixes. This is off for formats added
    #: after the first release, under whose suffixes users could already write any output.
    reserves_suffixes: bool = True

    #: For a table: the function that writes it under `drop`, `date_shift` or `k_anonymity`.
    table_writer: str | None = None
    #: The extra that holds its `libraries`.
    extra: str = "files"

    @property
    def is_binary(self) -> bool:
        """Whether a file of it is anything but text."""
        return self.is_archive or self.becomes_text or self.is_picture or self.extra == "tables"

    def is_named_by(self, path: PurePath) -> bool:
        """Whether `path` ends in one of its suffixes."""
        return path.suffix[1:].lower() in self.suffixes.split()

    def rewrite(self, job: Job) -> None:
        """Rewrite the file of `job` with its editor."""
        require_extra(self.extra, *self.libraries)
        module, function = self.module, self.function
        if job.editor.applies_table_rules and self.table_writer:
            module, _, function = self.table_writer.rpartition(".")
        elif job.editor.applies_table_rules and job.editor.columns.policy.k_anonymity:
            raise InputError(
                "The policy has k_anonymity, which judges the rows of a CSV, XLSX, JSON or Parquet "
                "table. Use a policy without it for this file."
            )
        rewrite: Callable[[Job], None] = getattr(
            import_module(f"presidio_ko.formats.{module}"), function
        )
        rewrite(job)
        if not job.editor.within:
            for warning in job.editor.table.warnings(job.editor.columns.policy):
                job.editor.warn(warning)


def _picture(name: str, suffixes: str) -> Format:
    return Format(name, "pictures.picture", "rewrite_picture", suffixes, ("PIL",), is_picture=True)


def _added(name: str, module: str, function: str, suffixes: str, *libraries: str) -> Format:
    return Format(name, module, function, suffixes, libraries, reserves_suffixes=False)


def _added_archive(
    name: str, module: str, suffixes: str, *libraries: str, new_suffix: str | None = None
) -> Format:
    plain = _added(name, module, f"rewrite_{name}", suffixes, *libraries)
    return replace(plain, is_archive=True, new_suffix=new_suffix)


#: What a picture is read as when its output is named `.txt`.
PICTURE_AS_TEXT = Format(
    "picture", "pictures.picture", "rewrite_picture_as_text", "txt", ("PIL",), becomes_text=True
)
_XLS_LIBRARIES = ("lxml", "openpyxl", "olefile", "python_calamine")
FORMATS = {
    each.name: each
    for each in (
        Format("text", "text", "rewrite_text", "txt text md markdown log sql srt vtt"),
        Format(
            "csv",
            "delimited",
            "rewrite_delimited",
            "csv tsv tab",
            table_writer="delimited.rewrite_delimited",
        ),
        Format(
            "json",
            "json_text",
            "rewrite_json",
            "json",
            table_writer="tabular.json_records.rewrite_json_records",
        ),
        Format(
            "jsonl",
            "json_text",
            "rewrite_json_lines",
            "jsonl ndjson",
            table_writer="tabular.json_records.rewrite_json_line_records",
        ),
        Format(
            "xlsx",
            "office.xlsx",
            "rewrite_xlsx",
            "xlsx",
            ("lxml", "openpyxl"),
            True,
            table_writer="tabular.plain_workbook.rewrite_as_plain_workbook",
        ),
        Format(
            "parquet",
            "tabular.parquet",
            "rewrite_parquet",
            "parquet pq parq",
            ("pyarrow", "pandas"),
            table_writer="tabular.parquet.rewrite_parquet",
            extra="tables",
        ),
        Format("docx", "office.docx", "rewrite_docx", "docx", ("lxml",), True),
        Format("hwpx", "office.hwpx", "rewrite_hwpx", "hwpx", ("lxml",), True),
        Format(
            "pdf", "pdf.pdf_document", "rewrite_pdf", "pdf", ("pypdfium2", "PIL"), becomes_text=True
        ),
        Format(
            "hwp", "hwp.hwp_document", "rewrite_hwp", "hwp", ("olefile", "PIL"), becomes_text=True
        ),
        _picture("png", "png"),
        _picture("jpeg", "jpg jpeg jfif"),
        _picture("tiff", "tif tiff"),
        _added("html", "markup.markup_files", "rewrite_html", "html htm xhtml"),
        _added("xml", "markup.markup_files", "rewrite_xml", "xml"),
        _added("eml", "mail.message", "rewrite_mail", "eml mht mhtml"),
        _added("mbox", "mail.mbox", "rewrite_mbox", "mbox mbx"),
        _added_archive("zip", "nested.zip_members", "zip"),
        _added_archive("pptx", "office.pptx", "pptx ppsx potx", "lxml"),
        _added_archive("xlsm", "office.xlsm", "xlsm", "lxml", "openpyxl", new_suffix=".xlsx"),
        _added_archive("xls", "xls.old_workbook", "xls", *_XLS_LIBRARIES, new_suffix=".xlsx"),
    )
}
_BY_SUFFIX = {suffix: each for each in FORMATS.values() for suffix in each.suffixes.split()}
_SAVE_AS = {
    **dict.fromkeys(("xlsb", "ods", "cell"), "XLSX"),
    **dict.fromkeys(("doc", "docm", "rtf", "odt"), "DOCX"),
    **dict.fromkeys(("ppt", "pptm", "odp", "show"), "PPTX"),
    **dict.fromkeys(("msg", "pst", "ost"), "EML or MBOX"),
    **dict.fromkeys(("7z", "rar", "alz", "egg", "gz", "tgz", "tar"), "ZIP"),
}
# As in app.log.1 and app.log.2026-03-01.
_ROTATION = re.compile(r"(?<=\.log)[._-][\d._-]+$")


def format_named(name: str) -> Format:
    key = name.lower().lstrip(".")
    if found := FORMATS.get(key) or _BY_SUFFIX.get(key):
        return found
    raise unknown("format", name, FORMATS)


def check_output_name(path: PurePath, written: Format) -> None:
    """Refuse a name under which no program would open the result, such as a CSV's `.xlsx`."""
    named = _BY_SUFFIX.get(path.suffix[1:].lower())
    if named is None or (written.reserves_suffixes and not named.reserves_suffixes):
        return
    if written.new_suffix:
        if path.suffix.lower() != written.new_suffix:
            raise ConfigurationError(
                f"{written.name.upper()} is written as {written.new_suffix[1:].upper()}. "
                f"End the output's name in {written.new_suffix}."
            )
    elif named is not written and (written.is_binary or named.is_binary):
        suffix = written.suffixes.split()[0]
        raise ConfigurationError(f"Formats are not converted. End the output's name in .{suffix}.")


def format_of(path: PurePath, advice: str = " If it is plain text, give --format text.") -> Format:
    suffix = PurePath(_ROTATION.sub("", path.name.lower())).suffix[1:]
    if not suffix:
        return FORMATS["text"]
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in _SAVE_AS:
        raise InputError(f"Files of type .{suffix} are not read. Save it as {_SAVE_AS[suffix]}.")
    raise InputError(f"Its type is unknown.{advice}")
