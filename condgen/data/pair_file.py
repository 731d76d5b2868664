"""A teacher's own sentence pairs, as a spreadsheet saves them."""

import csv
import io
from pathlib import Path

from condgen.data.parallel import Corpus, Pair, hold_out
from condgen.errors import InputError

MAX_BYTES = 200_000_000
MIN_PAIRS = 10
HELD_OUT_SHARE = 0.05
HELD_OUT_PAIRS = 1000
TARGET_NAMES = {"target", "tgt", "trg", "output", "translation"}
COLUMN_NAMES = TARGET_NAMES | {
    *("source", "src", "input", "original", "sentence"),
    *("english", "french", "german", "spanish", "chinese", "en", "fr", "de", "es", "zh"),
}


def pair_file_corpus(file: Path) -> Corpus:
    pairs = read_pairs(file)
    share = min(HELD_OUT_SHARE, HELD_OUT_PAIRS / len(pairs))
    corpus = hold_out(pairs, dev_share=share, test_share=share)
    if not corpus.dev or not corpus.test or not corpus.train[0][0]:
        # Too few different sentences to spare any; the figures then measure memory only.
        return Corpus([(pairs, 1)], pairs, pairs)
    return corpus


def read_pairs(file: Path) -> list[Pair]:
    """Two columns, source then target, separated by tabs, commas or semicolons."""
    if file.stat().st_size > MAX_BYTES:
        raise InputError(f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        text = file.read_text("utf-8-sig")
        readings = [_rows(text, delimiter) for delimiter in "\t;,"]
    except UnicodeDecodeError:
        raise InputError(f'{file.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except csv.Error as error:
        raise InputError(f"{file.name} is not a table of sentences: {error}.") from None
    rows = max(readings, key=lambda rows: sum(len(cells) > 1 for cells in rows.values()))

    pairs: list[Pair] = []
    target_first = False
    for line, cells in rows.items():
        is_header = not pairs and all(cell.lower() in COLUMN_NAMES for cell in cells)
        is_title = not pairs and len(cells) == 1
        if is_header or is_title:
            target_first = is_header and cells[0].lower() in TARGET_NAMES
            continue
        if len(cells) != 2:
            raise InputError(
                f"Line {line} of {file.name} has {len(cells)} filled cell(s), not a source and a "
                "target. Keep two columns, and quote any sentence that contains the separator."
            )
        pairs.append(Pair(*(cells[::-1] if target_first else cells)))
    if len(pairs) < MIN_PAIRS:
        raise InputError(
            f"{file.name} has {len(pairs)} sentence pair(s), and training needs {MIN_PAIRS}. "
            "Give two columns, separated by tabs, commas or semicolons."
        )
    return pairs


def _rows(text: str, delimiter: str) -> dict[int, list[str]]:
    """The filled cells of each line that has any, by line number."""
    try:
        return _parse(text, delimiter, csv.QUOTE_MINIMAL)
    except csv.Error:
        # Not a spreadsheet's quoting, so the quotation marks belong to the sentences.
        return _parse(text, delimiter, csv.QUOTE_NONE)


def _parse(text: str, delimiter: str, quoting: int) -> dict[int, list[str]]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=True,
        strict=True,
    )
    rows = ((reader.line_num, [cell.strip() for cell in row if cell.strip()]) for row in reader)
    return {line: cells for line, cells in rows if cells}
