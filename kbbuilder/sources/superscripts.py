"""What raised text stands for. A footnote mark is no part of the word before it; a power or an ordinal's ending is."""

import re

_NUMBER = r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{2,5}|[*∗†‡§¶#]{1,3})"
_MARK = re.compile(rf"[\[(]?(?:(?:note|fn|n)\.? ?)?{_NUMBER}(?: ?(?:[,;–-]|[\])],? ?[\[(]) ?{_NUMBER}){{0,20}}[\])]?,?")
_POWER = re.compile(r"[-−–]?\d{1,3}")
_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|yd|mi)|[\d/] ?(?:in|s)|(?<![\w'’.])[a-z])$")
_TEN = re.compile(r"(?<![\w.,])10$")
_SHORTENED = re.compile(r"(?<!\w)(?:\d{1,2}|[A-Zn])$")
_RAISED = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")


def written_out(raised: str, before: str) -> str:
    """How to write raised text that follows `before`.

    >>> [written_out(*pair) for pair in [("3", "Mara Tolland"), ("2", "400 m"), ("st", "the 1"), ("TM", "Tarn")]]
    ['', '²', 'st', '™']
    """
    text, before = raised.strip(), before[-8:]
    is_power = _TEN.search(before) or (_UNIT.search(before) and text not in ("1", "4", "5", "6", "7", "8", "9"))
    if _POWER.fullmatch(text) and is_power:
        return raised.translate(_RAISED)
    if len(text) == 1 and text in "cdeor" and _SHORTENED.search(before):
        return raised
    if _MARK.fullmatch(text):
        return " " * raised.endswith(" ")
    return raised.replace("TM", "™") if text == "TM" else raised
