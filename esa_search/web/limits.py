"""What a client may ask for."""

HEAD_BYTES = 65_536
"""The URL and the headers."""
BODY_BYTES = 16_000_000
TEXT_CHARACTERS = 1_000_000
HIGHLIGHTED_CHARACTERS = 100_000
HIGHLIGHTS = 2_000_000
"""Characters times k."""
TITLE_CHARACTERS = 1_000
BATCH_SIZE = 10_000
LABELS = 1_000
K = 1_000
CONCEPTS_PER_ANSWER = 200_000
SCORES_PER_ANSWER = 1_000_000
CONNECTIONS = 10_000
BYTES_PER_SECOND = 10_000
"""The least that a client must send or read while the server waits for it."""
STALL_SECONDS = 10
"""How far it may fall behind that rate."""
