"""The owner of a home folder in a path: C:\\Users\\NAME, /home/NAME or /Users/NAME."""

import re
from collections.abc import Iterator

from presidio_ko.korean.alternatives import listed
from presidio_ko.korean.field_names import english_kind
from presidio_ko.korean.name_shapes import may_be_name
from presidio_ko.korean.parsed_text import ParsedText
from presidio_ko.korean.particles import WORD_ENDING
from presidio_ko.recognizers.rules.family import HINTED, RuleRecognizer
from presidio_ko.spans import Span


class KoreanHomeFolderRecognizer(RuleRecognizer):
    """A folder in Hangul is called by its owner's name, and one in Latin letters by a login."""

    ENTITIES = ("PERSON", "USER_ID")

    OWNER = re.compile(
        rf"""(?:[A-Za-z]:[\\/]{{1,2}}(?i:users|사용자|documents[ ]and[ ]settings)[\\/]{{1,2}}
          |(?:(?<![\w.~-])|(?<=/mnt/c))/(?:home|Users)/)
        (?:(?P<name>[가-힣]{{2,4}}?)(?={WORD_ENDING}(?![\\/])|[^가-힣]|$)
          |(?P<login>[A-Za-z][A-Za-z0-9_-]{{1,31}}+(?:\.[A-Za-z0-9_-]{{1,31}}+){{0,2}}+
            (?:[ ][A-Z][a-z]{{1,20}}(?=\\))?))""",
        re.VERBOSE,
    )
    # Accounts that belong to a system, a service or an example.
    SHARED = frozenset(
        listed(
            """public default shared all admin administrator guest owner root me you name example
            test tester demo dev developer ubuntu centos debian pi ec2-user azureuser vagrant docker
            app apps appuser web www www-data node deploy deployer service ops ci runner runneradmin
            jenkins circleci travis git gitlab-runner linuxbrew jovyan vscode codespace airflow
            hadoop spark oracle postgres mysql tomcat nginx ftp site data work project index main"""
        )
    )
    # /home/index.html is a page of a site.
    PAGE = re.compile(r"\.(?:html?|jsp|php|do|aspx?|js|css)$")

    def read(self, parsed: ParsedText) -> Iterator[Span]:
        text = parsed.text
        for match in self.OWNER.finditer(text) if "/" in text or "\\" in text else ():
            if match["name"] and may_be_name(match["name"]):
                yield Span(*match.span("name"), "PERSON", HINTED)
            elif match["login"] and self._is_personal(match["login"].lower()):
                yield Span(*match.span("login"), "USER_ID", HINTED)

    def _is_personal(self, login: str) -> bool:
        is_generic = login.rstrip("0123456789") in self.SHARED or english_kind(login)
        return not (is_generic or self.PAGE.search(login))
