"""Dates as journals and databases write them."""

import re
from functools import lru_cache

_YEAR = re.compile(r"(?<!\d)(1[6-9]|20)\d\d(?=(\d{4})?(?!\d))")
_NUMERIC = re.compile(r"(\d{4})(?:[-/. ]+(\d\d?)(?:[-/. ]+(\d\d?))?|(\d\d)(\d\d))(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2\d{4}")
_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# PubMed's User Guide gives these months to the seasons.
_MONTHS = {name: n for n, name in enumerate(_NAMES, 1)} | {"win": 1, "spr": 4, "sum": 7, "fal": 10, "aut": 10}
_NAMED = re.compile(rf"(?:(?<!\d)(\d\d?)[ -])?\b({'|'.join(_MONTHS)})[a-z]*\.?(?: (\d\d?)(?!\d))?", re.IGNORECASE)


def year_in(date: str) -> int | None:
    found = _YEAR.search(date)
    return int(found[0]) if found else None


@lru_cache(maxsize=1 << 14)
def iso_date(written: str) -> str:
    """As much of the date as is certain. A span counts as its start.

    >>> [iso_date(date) for date in ("2019 Oct-Dec", "2021/6/3 06:00", "3 June 2021", "1997 Winter", "03/06/2021")]
    ['2019-10', '2021-06-03', '2021-06-03', '1997-01', '2021']
    """
    if not (year := year_in(written)):
        return ""
    month = day = 0
    if found := _NAMED.search(written):
        month, day = _MONTHS[found[2].lower()], int(found[3] or found[1] or 0)
    elif found := _NUMERIC.match(written):
        month, day = int(found[2] or found[4]), int(found[3] or found[5] or 0)
    elif found := _YEAR_LAST.match(written):
        first, second = int(found[1]), int(found[3])
        if found[2] == "." or first > 12 or second > 12 or first == second:
            day, month = (second, first) if second > 12 else (first, second)
    if not 1 <= month <= 12:
        return str(year)
    return f"{year}-{month:02}-{day:02}" if 1 <= day <= 31 else f"{year}-{month:02}"
