"""Small corpora for tests."""

import json
import random

ANIMALS_AND_THINGS = [
    ("Cat", "The cat is a small pet that purrs, has soft fur and hunts a mouse. Cats chase mice and birds."),
    ("Dog", "The dog is a loyal pet that barks and has fur. Dogs chase cats and fetch sticks."),
    ("Mouse", "A mouse is a small rodent with fur and a long tail. It eats cheese and hides from the cat."),
    ("Computer mouse", "A computer mouse is a pointing device with buttons. It moves the cursor on the screen."),
    ("Computer", "A computer runs software on a processor. It has memory, a keyboard, a screen and a mouse."),
    ("Bank", "A bank keeps money, pays interest and gives loans. Banks set rates for credit."),
    ("River", "A river is water that flows between its banks to the sea. Fish swim in rivers."),
    ("Jaguar", "The jaguar is a big spotted cat of the rainforest. It hunts near the river."),
    ("Jaguar Cars", "Jaguar is a maker of luxury cars. Its car models have fast engines."),
    ("Boeing 747", "The Boeing 747 is a large aircraft with four jet engines and wide wings."),
]


def random_documents(count, seed=0, vocabulary=400, longest=120):
    """(title, text) pairs whose words follow Zipf's law."""
    chance = random.Random(seed)
    words = [f"w{number}" for number in range(vocabulary)]
    weights = [1 / rank for rank in range(1, vocabulary + 1)]
    return [
        (
            " ".join([*chance.sample(words, chance.randint(0, 2)), f"n{number}"]),
            " ".join(chance.choices(words, weights, k=chance.randint(3, longest))),
        )
        for number in range(count)
    ]


def write_jsonl(path, records):
    """`records` are dicts or (title, text) pairs."""
    rows = (row if isinstance(row, dict) else {"title": row[0], "text": row[1]} for row in records)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path
