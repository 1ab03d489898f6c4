"""What is learnt of a page while it is rendered."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Page:
    """A rendered page. Paragraphs of `text` are separated by an empty line."""

    text: str = ""
    links: list[tuple[str, str]] = field(default_factory=list)
    """(normalised title, anchor text) of each visible link to an article, repeats included."""
    bold_names: list[str] = field(default_factory=list)
    """What the first lines print in bold, which is how a wiki marks its subject's names."""
    categories: list[str] = field(default_factory=list)
    disambiguation: bool = False
    malformed: bool = False
    """Some markup was left open or closed twice."""
