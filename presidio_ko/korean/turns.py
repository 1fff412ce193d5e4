"""How transcripts, chats and subtitles mark the start of a speaker's turn."""

import re

_TIME = r"""[\[(]?(?:[0-9]{4}[-./][0-9]{2}[-./][0-9]{2}[ T])?
    [0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]{1,3})?[\])]?"""
_NAME = r"[^\W0-9]\w{0,9}(?:[ ][0-9]{1,2})?"
# A line of its own above the words: a subtitle's times, or a speaker and a time.
_HEADING = rf"(?:(?:[0-9]{{1,5}}\r?\n)?{_TIME}[ ]-->|{_NAME})[ ]{_TIME}[ ]?\r?\n"
#: A verbose pattern for 고객:, [상담사] or a name and a tab, each perhaps with a time.
SPEAKER = rf"""(?:{_HEADING})?+(?:{_TIME}[ \t])?
    (?:\[[^\[\]\n]{{1,16}}\][ ]?:?[ ]{{0,2}}){{0,2}}
    (?:(?:{_NAME}(?:[ ]?[(\[][^()\[\]\n]{{1,10}}[)\]])?(?:[ ]?:|\t)|A[0-9]{{0,2}}[.)]|[→>▶-])
    [ ]{{0,2}})?"""
_HESITANT_WORD = r"""네{1,3}|넵|예|아마도?|아|음|어|저기|잠시만요|잠깐만요|그게|그러니까
    |(?i:yes|yeah|sure|ok(?:ay)?|u[mh]|it's|it[ ]is|that's)"""
#: A verbose pattern for what a speaker may say before the point.
HESITATION = rf"(?:(?:{_HESITANT_WORD})[,.…~ ]{{1,4}}){{0,3}}"
# A turn that only asks for time, or grants it, comes before the answer.
_WAITING = rf"\s{{1,8}}+{SPEAKER}(?:(?:{_HESITANT_WORD})[,.…~ ]{{0,4}}+){{1,3}}(?=\r?\n)"
#: From the end of a question to where its answer begins.
TURN = re.compile(
    rf"(?:{_WAITING}){{0,2}}\s{{1,8}}+{SPEAKER}{HESITATION}(?:(?:저는|제[ ]?건)[ ])?", re.VERBOSE
)
