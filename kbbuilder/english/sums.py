"""The value of a sum of money or a share that the starter has pointed to.

The whole sum is read, even if the pointer covers only part of it. A range, or a price for each share, has no value.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from kbbuilder.english.lexicon import CARDINALS, ORDINALS
from kbbuilder.records.qualifiers import Amount

_CURRENCIES = {
    "USD": "$, us $, u.s. $, dollar, us dollar, u.s. dollar, american dollar",
    "EUR": "€, euro",
    "GBP": "£, gb £, uk £, pound, british pound, pound sterling, pounds sterling",
    "JPY": "¥, jp ¥, yen, japanese yen",
    "CNY": "cn ¥, rmb, yuan, renminbi, chinese yuan",
    "CAD": "c $, ca $, can $, cdn $, canadian dollar",
    "AUD": "a $, au $, australian dollar",
    "NZD": "nz $, new zealand dollar",
    "HKD": "hk $, hong kong dollar",
    "SGD": "s $, singapore dollar",
    "TWD": "nt $, taiwan dollar",
    "BRL": "r $, reais",
    "CHF": "sfr, swiss franc",
    "SEK": "kronor, swedish kronor, swedish crown",
    "NOK": "norwegian kroner, norwegian crown",
    "DKK": "danish kroner, danish crown",
    "INR": "₹, indian rupee",
    "KRW": "₩, korean won, south korean won",
    "RUB": "₽, rouble, ruble, russian rouble, russian ruble",
    "MXN": "mexican peso",
    "PLN": "zloty",
    "ZAR": "rand",
    "": "rs, rs., rupee, peso, franc, kroner, crown, dinar, dirham, riyal, lira, shilling",
}
_CODES = {name: code for code, names in _CURRENCIES.items() for name in (code.lower(), *names.split(", ")) if name}
_CODES |= {name.replace(" ", ""): code for name, code in _CODES.items()}
_POWERS = {"thousand": 3, "k": 3, "lakh": 5, "million": 6, "mln": 6, "mn": 6, "mm": 6, "m": 6, "crore": 7}
_POWERS |= {"billion": 9, "bln": 9, "bn": 9, "b": 9, "trillion": 12, "tn": 12, "trn": 12}
_TENS = ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_COUNTS = {word: n for n, word in enumerate(CARDINALS, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 3)}
_PARTS = {word: n for n, word in enumerate(ORDINALS[2:10], 3)} | {"half": 2, "quarter": 4}


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_SPELT = rf"(?:{_any(_COUNTS)}|hundred)\b"
_NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?(?![.,]?\d)|(?:a (?=hundred))?{_SPELT}(?: (?:- |and )?{_SPELT})*"
# "A$5" is Australian, and "a $5 deal" is not, so the article must not be taken for a sign.
_SIGN = rf"(?!(?-i:a) )(?:{_any(_CODES)})"
_SUM = re.compile(
    rf"(?<![\w.,])(?:(?P<sign>{_SIGN}) ?(?:[$€£¥] ?)?)?(?P<number>{_NUMBER})"
    rf"(?: ?(?:- )?(?P<power>{_any(_POWERS)})\b)?(?: (?:- )?(?P<name>(?![$€£¥])(?:{_any(_CODES)}))s?\b)?(?!\w)",
    re.IGNORECASE | re.ASCII,
)
_SHARE = re.compile(
    rf"(?<![\w.,])(?:(?P<number>{_NUMBER}) ?(?:%|(?:- )?(?:per ?cent|pct)\b)"
    rf"|(?P<vague>than )?(?:(?P<count>an?|{_any(CARDINALS[:9])}) (?:- )?)?(?P<part>{_any(_PARTS)})s?\b)",
    re.IGNORECASE | re.ASCII,
)
_OPENS_RANGE = re.compile(r" ?(?:[-–]|to) ?(?:[A-Z]{0,3} ?[$€£¥] ?)?\d")
_CLOSES_RANGE = re.compile(r"\d(?: ?%)? ?[-–] ?$|\d to $|between (?:(?:\S+ ){1,3}and )?$")
_FOR_EACH = re.compile(r" (?:in cash )?(?:- )?(?:a|per|for each|/) (?:- )?(?:\w+ )?share\b| (?:each|apiece)\b")
_MAX_VALUE = 10**15


def amount_in(words: Sequence[str], first: int, stop: int) -> Amount | None:
    """
    >>> amount_in("for $ 2.4 billion".split(), 1, 3)
    Amount(value=2400000000, currency='USD')
    """
    found = _pointed_to(_SUM, words, first, stop)
    if not found or not (found["sign"] or found["name"]) or _FOR_EACH.match(found.string, found.end()):
        return None
    value = _value(found["number"]).scaleb(_POWERS.get((found["power"] or "").lower(), 0))
    codes = [_CODES[name.casefold()] for name in (found["sign"], found["name"]) if name]
    currency = min(codes, key="USD".__eq__, default=None) or None
    return Amount(int(value) if value == int(value) else float(value), currency) if value < _MAX_VALUE else None


def share_in(words: Sequence[str], first: int, stop: int) -> float | None:
    """From 0 to 1.

    >>> share_in("a 29 % stake".split(), 1, 3), share_in("two - thirds".split(), 0, 3)
    (0.29, 0.6667)
    """
    found = _pointed_to(_SHARE, words, first, stop)
    if not found or found["vague"]:
        return None
    if found["number"]:
        share = float(_value(found["number"]) / 100)
    else:
        share = round(_COUNTS.get((found["count"] or "").casefold(), 1) / _PARTS[found["part"].casefold()], 4)
    return share if 0 < share <= 1 else None


def _pointed_to(pattern: re.Pattern[str], words: Sequence[str], first: int, stop: int) -> re.Match[str] | None:
    """The first match that overlaps these words, unless it is one end of a range."""
    lead = "".join(f"{word} " for word in words[max(0, first - 6) : first])
    text = lead + " ".join(words[first : stop + 8])
    end = len(lead) + len(" ".join(words[first:stop]))
    found = next((each for each in pattern.finditer(text) if each.end() > len(lead) and each.start() < end), None)
    if not found or _OPENS_RANGE.match(text, found.end()) or _CLOSES_RANGE.search(text[: found.start()]):
        return None
    return found


def _value(number: str) -> Decimal:
    if number[0].isdigit():
        return Decimal(number.replace(",", ""))
    total = 0
    for word in number.casefold().split():
        total = (total or 1) * 100 if word == "hundred" else total + _COUNTS.get(word, 0)
    return Decimal(total)
