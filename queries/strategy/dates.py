"""Dates and ranges of them, as strategies write them."""

import re
from calendar import monthrange
from datetime import date, timedelta

_DATE = re.compile(r"([0-9]{4})(?:[/-]([0-9]{1,2})(?:[/-]([0-9]{1,2}))?)?")
_RELATIVE = re.compile(r"last ([0-9]{1,4}) (day|month|year)s?", re.IGNORECASE)
_FORMS = 'Write 2020, 2020/06, 2020/06/30, a range such as 2000:2010, or "last 5 years".'


def period_of(text: str, today: date) -> tuple[date, date]:
    """Its first and its last day. A ValueError says what is wrong."""
    if relative := _RELATIVE.fullmatch(text):
        return _before(today, int(relative[1]), relative[2].lower()), today
    start, colon, end = text.partition(":")
    return _days(start)[0], _days(end if colon else start)[1]


def _days(text: str) -> tuple[date, date]:
    if not (found := _DATE.fullmatch(text.strip())):
        raise ValueError(f"this is not a date. {_FORMS}")
    year, month, day = found.groups()
    try:
        first = date(int(year), int(month or 1), int(day or 1))
    except ValueError as error:
        raise ValueError(f"the calendar has no {found[0]}. Dates are written year/month/day.") from error
    if day:
        return first, first
    last_month = int(month or 12)
    return first, date(first.year, last_month, monthrange(first.year, last_month)[1])


def _before(today: date, count: int, unit: str) -> date:
    if unit == "day":
        return today - timedelta(days=count)
    year, month = divmod(today.year * 12 + today.month - 1 - count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(today.day, monthrange(year, month + 1)[1])) if year > 0 else date.min
