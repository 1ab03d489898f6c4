"""Short documents in several languages."""

GERMAN = [
    ("Katze", "Die Katze schläft den ganzen Tag auf dem Sofa und jagt in der Nacht kleine Mäuse."),
    ("Zug", "Der Zug fährt jeden Morgen pünktlich ab und bringt die Menschen zur Arbeit in die Stadt."),
    ("Bank", "Die Bank hat ihre Zinsen erhöht, weil die Preise in diesem Jahr stark gestiegen sind."),
    ("Garten", "Hinter unseren Häusern wachsen alte Bäume, unter denen die Kinder im Sommer gerne spielen."),
]
ENGLISH = [
    ("Cat", "The cat sleeps on the sofa all day and hunts small mice during the night."),
    ("Train", "The train leaves on time every morning and takes people to their work in the city."),
    ("Lender", "The bank has raised its interest rates because prices rose sharply this year."),
    ("Garden", "Old trees grow behind our houses, and the children like to play under them in summer."),
]
GERMAN_TEXTS, ENGLISH_TEXTS = ([text for _, text in rows] for rows in (GERMAN, ENGLISH))
