"""Example inputs. Their outputs are computed live, like those of any other input."""

import os
from functools import cache
from pathlib import Path

from condgen.paths import PHOTOS_VARIABLE

PHOTO_CREDITS = {
    "coffee": "Rachel Michetti, CC0",
    "cat": "Stefan van der Walt, CC0",
    "astronaut": "NASA, public domain",
    "photographer": "Lav Varshney, CC0",
    "rocket": "SpaceX, public domain",
}
PHOTO_SUFFIXES = set(".jpg .jpeg .png .webp .heic .heif .avif .gif .tif .tiff .bmp".split())

# By the start of a recipe's name. Models of one family share a visitor's input too.
TEXTS = {
    "zh-en": {
        "机器学习": "机器学习",
        "Word order": "他每天坐火车去学校。",
        "A question": "你为什么不喜欢这本书？",
        "An idiom": "他这是对牛弹琴。",
    },
    "fr-en": {
        "Long": "Ma sœur a acheté une nouvelle voiture hier, "
        "mais elle n'a pas assez d'argent pour payer l'essence.",
        "Jane": "Jane visite l'Afrique en septembre.",
        "Word order": "Mon frère porte une chemise bleue.",
        "Short": "J'ai faim.",
    },
    "dates": {
        "3 May 1979": "3 May 1979",
        "Weekday": "Saturday, the 4th of Sept. 2021",
        "Month first": "March 15, 2044",
        "Numbers": "03/04/1998",
        "年月日": "2008年8月24日",
    },
}


@cache
def example_photos() -> dict[str, Path]:
    """By label: a teacher's own photos, if the server was given a folder, then the shipped ones."""
    photos = {}
    if folder := os.environ.get(PHOTOS_VARIABLE):
        for file in sorted(Path(folder).glob("[!.]*")):
            if file.suffix.lower() in PHOTO_SUFFIXES:
                taken = file.stem in photos or file.stem in PHOTO_CREDITS
                photos[file.name if taken else file.stem] = file
    return photos | {
        name: Path(__file__).parent / "examples" / f"{name}.jpg" for name in PHOTO_CREDITS
    }
