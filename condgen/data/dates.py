"""Dates, written the many ways that people write them."""

import random
from datetime import date, timedelta

from condgen.data.parallel import Corpus, Pair, hold_out

FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2099, 12, 31)
MONTHS = (
    "January February March April May June July August September October November December"
).split()
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
LONGER_ABBREVIATIONS = {"September": [4], "Tuesday": [4], "Thursday": [4, 5], "Wednesday": [4]}
ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
ORDINALS += [f"twenty-{unit}" for unit in ORDINALS[:9]] + ["thirtieth", "thirty-first"]
CHINESE_DIGITS = "〇一二三四五六七八九"


def date_corpus(size: int = 160_000) -> Corpus:
    """No calendar day of the dev or test set occurs in training, in any spelling."""
    rng = random.Random(0)
    span = (LAST_DAY - FIRST_DAY).days
    days = (FIRST_DAY + timedelta(rng.randint(0, span)) for _ in range(size))
    pairs = [Pair(write_date(day, rng), day.isoformat()) for day in days]
    return hold_out(pairs, dev_share=0.01, test_share=0.03)


def write_date(day: date, rng: random.Random) -> str:
    [style] = rng.choices([_in_words, _with_dashes, _in_numbers, _in_chinese], [12, 2, 4, 3])
    text = style(day, rng)
    return rng.choice([text, text, text.lower(), text.upper()])


def _in_words(day: date, rng: random.Random) -> str:
    month = _name(MONTHS[day.month - 1], rng)
    suffix = (
        "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    )
    ordinal = rng.choice([f"{day.day}{suffix}"] * 3 + [ORDINALS[day.day - 1]])
    ordinal = ordinal.replace("-", rng.choice("- "))
    number = rng.choice([_number(day.day, rng), ordinal])
    the = rng.choice(["the ", ""])
    comma = rng.choice([", ", " "])
    [text] = rng.choices(
        [
            f"{number} {month}{comma}{day.year}",
            f"{month} {number}{comma}{day.year}",
            f"{the}{ordinal} of {month}{comma}{day.year}",
            f"{day.year}{comma}{month} {number}",
            f"{month} the {ordinal}{comma}{day.year}",
            f"the {number} {month}{comma}{day.year}",
            f"{day.day}. {month} {day.year}",
            f"{month}, {number}{comma}{day.year}",
            f"the {ordinal} day of {month}{comma}{day.year}",
        ],
        [8, 8, 5, 2, 2, 1, 1, 1, 1],
    )
    weekday = _name(WEEKDAYS[day.weekday()], rng)
    [text] = rng.choices(
        [
            text,
            weekday + rng.choice([", ", " "]) + text,
            f"{text}, {weekday}",
            f"{text} ({weekday})",
        ],
        [24, 14, 1, 1],
    )
    return text if rng.random() < 0.95 else f"on {text}"


def _with_dashes(day: date, rng: random.Random) -> str:
    number, month, year = _number(day.day, rng), _name(MONTHS[day.month - 1], rng), str(day.year)
    parts = rng.choice([[number, month, year]] * 2 + [[month, number, year], [year, month, number]])
    separator = rng.choice(["-", "-", "-", "/", ".", "" if parts[1] == month else "-"])
    return separator.join(parts).replace("..", ".")


def _in_numbers(day: date, rng: random.Random) -> str:
    """Year first is year, month, day. Otherwise the day is first, unless that is impossible."""
    if rng.random() < 0.05:
        return day.strftime("%Y%m%d")
    number, month, year = _number(day.day, rng), _number(day.month, rng), str(day.year)
    orders = [[year, month, number], [number, month, year], [number, month, year]]
    if day.day > 12:
        orders.append([month, number, year])
    text = rng.choice("--//. ").join(rng.choice(orders))
    return text if rng.random() < 0.85 else f"{_name(WEEKDAYS[day.weekday()], rng)} {text}"


def _in_chinese(day: date, rng: random.Random) -> str:
    year, month, number = str(day.year), _number(day.month, rng), _number(day.day, rng)
    if rng.random() < 0.3:
        year = "".join(CHINESE_DIGITS[int(digit)] for digit in year)
        year = year.replace("〇", rng.choice("〇零"))
        month, number = _chinese_number(day.month), _chinese_number(day.day)
    weekday = rng.choice(["星期", "周"]) + "一二三四五六日"[day.weekday()]
    ending = rng.choice(["", "", "", "", "", weekday, f",{weekday}", f"({weekday})"])
    return f"{year}年{month}月{number}{rng.choice('日日号')}{ending}"


def _name(name: str, rng: random.Random) -> str:
    if rng.random() < 0.5:
        return name
    return name[: rng.choice([3, *LONGER_ABBREVIATIONS.get(name, [])])] + rng.choice(["", "."])


def _number(number: int, rng: random.Random) -> str:
    return rng.choice([str(number), f"{number:02}"])


def _chinese_number(number: int) -> str:
    tens, units = divmod(number, 10)
    return ["", "十", "二十", "三十"][tens] + (CHINESE_DIGITS[units] if units else "")
