"""The training text is well formed. Nothing here needs torch."""

import re

from training.shapes import SHAPED_KINDS
from training.templates import ENTITY_OF_KIND, read_templates

TRAINED = [template for part in read_templates() for template in part]
HELD_OUT = [template for part in read_templates(held_out=True) for template in part]


def test_every_slot_is_closed_and_of_a_known_kind():
    kinds = "|".join([*ENTITY_OF_KIND, *SHAPED_KINDS])
    without_slots = (
        re.sub(rf"\{{(?:{kinds})(?::[^{{}}\n]+)?\}}", "", t) for t in TRAINED + HELD_OUT
    )
    assert [rest for rest in without_slots if re.search(r"\{[a-z]+:[^ ]", rest)] == []


def test_the_held_out_split_is_kept_out():
    assert HELD_OUT
    assert set(HELD_OUT).isdisjoint(TRAINED)
