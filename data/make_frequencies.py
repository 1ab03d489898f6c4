"""Regenerate the frequencies of everyday English words. The same release of wordfreq gives the same bytes.

From the repository's root:

    pip install wordfreq==3.1.1
    python data/make_frequencies.py
"""

import json
from pathlib import Path

import wordfreq

FILE = Path(__file__).parent / "esa_starter" / "english-frequencies.json"
LEAST_ZIPF = 3.7
"""Five in a million words. Rarer words make no measurable difference."""
CREDIT = (
    "From wordfreq 3.1.1 by Robyn Speer, under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/). "
    "It includes the freely available SUBTLEX lists by Marc Brysbaert et al. CREDITS.md names all its sources."
)


def words_by_zipf() -> dict[str, str]:
    bands = {}
    # wordfreq lists words in bands of a hundredth on the Zipf scale, from 9 downwards.
    for number, band in enumerate(wordfreq.get_frequency_list("en")):
        zipf = round(9 - number / 100, 2)
        words = [word for word in band if word.isascii() and word[0].isalpha()]  # it merges numbers, as in 0000
        if words and zipf >= LEAST_ZIPF:
            bands[f"{zipf:.2f}"] = " ".join(sorted(words))
    return bands


if __name__ == "__main__":
    content = {"credit": CREDIT, "words_by_zipf": words_by_zipf()}
    FILE.write_text(json.dumps(content, indent=1) + "\n", encoding="ascii", newline="\n")
