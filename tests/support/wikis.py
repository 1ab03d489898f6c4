"""A random wiki, and what a build should make of it, worked out naively."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from whoosh.index import open_dir

from esa_indexer.analysis import make_analyzer
from support.dumps import page, write_dump

NOT_ARTICLES = {
    "List of things": "list page",
    "1984": "year or date page",
    "Mercury (disambiguation)": "disambiguation page",
}


@dataclass
class Page:
    title: str
    words: str = ""
    links: list = field(default_factory=list)
    """(target, anchor) pairs."""
    redirect: str | None = None

    def xml(self):
        if self.redirect:
            return page(self.title, f"#REDIRECT [[{self.redirect}]]", redirect=self.redirect)
        return page(self.title, " ".join([self.words, *(f"[[{to}|{anchor}]]" for to, anchor in self.links)]))


def random_wiki(seed, articles=60):
    """With repeated titles, red links, links to oneself, and redirects in chains and loops."""
    chance = random.Random(seed)
    titles = [f"Topic{chance.randrange(3 * articles)}" for _ in range(articles)] + list(NOT_ARTICLES)
    others = [f"Other{number}" for number in range(articles // 2)]
    names = [*titles, *others, "Missing"]

    def words(most):
        return " ".join(f"w{int(300 ** chance.random())}" for _ in range(chance.randint(1, most)))

    def link():
        target = names[int(len(names) * chance.random() ** 1.5)]
        return target[0].lower() + target[1:] if chance.random() < 0.2 else target, words(2)

    pages = [Page(title, words(40), [link() for _ in range(chance.randrange(7))]) for title in titles]
    pages += [Page(title, redirect=chance.choice(names)) for title in others]
    chance.shuffle(pages)
    return pages


def write_wiki(path, pages, **site):
    return write_dump(path, [one.xml() for one in pages], **site)


def expected(pages, min_words, min_links, min_df, max_concepts):
    """What `contents` should give, the dropped pages by reason, and the number of rare terms."""
    analyzer = make_analyzer("en")

    def terms(text):
        return Counter(token.text for token in analyzer(text))

    def text(one):
        return terms(" ".join([one.words, *(anchor for _, anchor in one.links)]))

    redirects = {one.title: one.redirect for one in pages if one.redirect}

    def resolve(name):
        name = name[0].upper() + name[1:]
        for _ in range(5):
            name = redirects.get(name, name)
        return name

    dropped, kept = Counter(), {}
    for one in pages:
        if one.redirect or one.title in NOT_ARTICLES:
            dropped[NOT_ARTICLES.get(one.title, "redirect")] += 1
        elif text(one).total() < min_words:
            dropped[f"under {min_words} words (--min-words)"] += 1
        elif one.title in kept:
            dropped["repeated title"] += 1
        else:
            kept[one.title] = one
    incoming, aliases = Counter(), defaultdict(Counter)
    for one in pages:
        incoming.update(to for to in {resolve(to) for to, _ in one.links} if kept.get(to) is not one)
        for to, name in [(one.redirect, one.title)] if one.redirect else one.links:
            aliases[resolve(to)] += terms(name)
    for title, one in list(kept.items()):
        if incoming[title] < min_links and len({to.capitalize() for to, _ in one.links}) < min_links:
            dropped[f"under {min_links} links (--min-links)"] += 1
            del kept[title]
    for title in sorted(kept, key=lambda title: (-incoming[title], -text(kept[title]).total()))[max_concepts:]:
        dropped[f"not among the {max_concepts} best linked (--max-concepts)"] += 1
        del kept[title]
    spread = Counter(term for one in kept.values() for term in text(one))
    concepts = [
        {
            "name": title,
            "incoming": incoming[title],
            "text": {term: count for term, count in text(one).items() if spread[term] >= min_df},
            "aliases": aliases[title],
            "links": dict.fromkeys({resolve(to) for to, _ in one.links} & set(kept) - {title}, 1),
        }
        for title, one in kept.items()
    ]
    return concepts, dropped, sum(count < min_df for count in spread.values())


def contents(folder, fields=("text", "aliases", "links")):
    """Each concept's title, incoming links and term counts, as stock Whoosh reads them."""
    with open_dir(str(folder)).reader() as reader:
        concepts = [
            {"name": stored["title"], "incoming": stored.get("incoming_links"), **{name: {} for name in fields}}
            for stored in reader.all_stored_fields()
        ]
        for leaf, first in reader.leaf_readers():
            for name, term in leaf.all_terms():
                if name in fields:
                    for number, count in leaf.postings(name, term).items_as("frequency"):
                        concepts[first + number][name][term.decode()] = count
    return concepts
