"""Model-written news stories, to show how much the stock phrases of reporting count."""

_STORIES = (
    (
        "The central bank raised interest rates on Wednesday, and its governor told reporters that inflation was "
        "still too high.",
        "Borrowing will cost more after monetary policy was tightened to slow rising prices, economists warned.",
    ),
    (
        "The striker injured his knee in training on Wednesday, the coach told reporters before the cup final.",
        "A torn ligament will keep the football club's top scorer out of the championship match.",
    ),
    (
        "A wildfire destroyed forty homes on Wednesday, a sheriff told reporters as the wind drove it north.",
        "Firefighters battled a forest blaze that burned houses and forced a village to evacuate.",
    ),
    (
        "A new vaccine protected most children against malaria, researchers told reporters on Wednesday.",
        "Doctors hope that immunisation will curb the disease, which mosquitoes spread, after a clinical trial.",
    ),
)
RELATED = list(_STORIES)
SAME_DAY = [(_STORIES[number - 1][0], story) for number, (story, _) in enumerate(_STORIES)]
