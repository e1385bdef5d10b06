from entails import KnowledgeBase

PREMISES = ["All cats have tails.", "Dogs have long tails.", "Cats chase mice."]


def list_evidence(claim, **options):
    answer = KnowledgeBase().ask(claim, PREMISES, allow_learned=False, **options)
    return answer.verdict, {evidence.premise.text for evidence in answer.evidence}


def test_the_evidence_of_a_proved_claim_is_that_of_its_proof():
    assert list_evidence("All black cats have tails") == ("true", {PREMISES[0]})
    assert list_evidence("No cats have tails") == ("false", {PREMISES[0]})


def test_the_nearest_sentences_are_retrieved_on_request_or_without_a_proof():
    assert list_evidence("No cats have tails", nearest_evidence=True) == ("false", set(PREMISES))
    assert list_evidence("Cats paint tails") == ("unknown", set(PREMISES))
