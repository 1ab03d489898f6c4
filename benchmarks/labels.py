"""The label descriptions of the classification benchmark, written before anything was measured."""

NEWS = {
    "World": "international politics, government, war, diplomacy",
    "Sports": "game, team, player, championship",
    "Business": "company, economy, market, finance",
    "Sci/Tech": "science, technology, computer, software, internet",
}
NEWS_IN_OTHER_WORDS = (
    {
        "World": "foreign affairs, conflicts, elections, leaders",
        "Sports": "athletes, matches, leagues, tournaments",
        "Business": "corporations, earnings, stocks, trade",
        "Sci/Tech": "research, gadgets, space, computing, the web",
    },
    {
        "World": "news about countries, their presidents, armies and crises",
        "Sports": "news about football, baseball, tennis and the Olympics",
        "Business": "news about firms, profits, prices and investors",
        "Sci/Tech": "news about scientists, inventions, programs and online services",
    },
    {
        "World": "nation, minister, military, peace talks, terrorism",
        "Sports": "coach, season, victory, score, cup",
        "Business": "bank, sales, shares, merger, industry",
        "Sci/Tech": "digital, network, electronics, discovery, engineering",
    },
)
"""Model-written. They show how much the wording matters."""
NEWSGROUPS = {
    "alt.atheism": "atheism, atheist, belief",
    "comp.graphics": "computer graphics, image, rendering",
    "comp.os.ms-windows.misc": "Microsoft Windows, operating system",
    "comp.sys.ibm.pc.hardware": "IBM PC hardware, motherboard, disk drive",
    "comp.sys.mac.hardware": "Apple Macintosh hardware",
    "comp.windows.x": "X Window System, Unix, widget",
    "misc.forsale": "for sale, offer, price, shipping",
    "rec.autos": "car, automobile, engine",
    "rec.motorcycles": "motorcycle, bike, riding",
    "rec.sport.baseball": "baseball, pitcher, inning",
    "rec.sport.hockey": "ice hockey, NHL, goal",
    "sci.crypt": "cryptography, encryption, key",
    "sci.electronics": "electronics, circuit, voltage",
    "sci.med": "medicine, disease, doctor",
    "sci.space": "space, NASA, orbit",
    "soc.religion.christian": "Christianity, church, Jesus",
    "talk.politics.guns": "gun, firearm, gun control",
    "talk.politics.mideast": "Middle East, Israel, Arab, Turkey",
    "talk.politics.misc": "politics, government, president",
    "talk.religion.misc": "religion, morality, cult",
}
