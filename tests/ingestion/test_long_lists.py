"""A sentence with more facts than it has rows in the logic index."""

import pytest

from entails import KnowledgeBase

GOODS = (
    "apples, pears, plums, peaches, cherries, grapes, lemons, limes, melons, figs, dates, olives, onions, "
    "carrots, turnips, beets, radishes, potatoes, tomatoes, cucumbers, peppers, beans, peas, lentils, "
    "almonds, walnuts, peanuts, eggs, candles, brooms, buckets, ropes, nails, hammers, shovels, rakes, "
    "gloves, boots, hats, scarves, blankets, pillows, towels, spoons, forks, knives, plates, bowls, cups"
)


@pytest.mark.parametrize("following", [[], ["Opening hours"], ["Ann owns a boat."]])
def test_every_member_of_a_long_list_is_proved_by_its_own_sentence(tmp_path, following):
    sentence = f"The shop sells {GOODS} and kettles."
    with KnowledgeBase(tmp_path / "kb") as kb:
        kb.add([sentence, *following], "shop")
        claims = [f"The shop sells {name}" for name in ("apples", "shovels", "cups", "kettles")]
        for answer in kb.ask_many(claims, allow_learned=False):
            assert [premise.text for premise in answer.proofs[0].premises] == [sentence]
        assert kb.ask("The shop sells boats", allow_learned=False).verdict == "unknown"
        kb.remove("shop")
        assert kb.stats().facts == 0
