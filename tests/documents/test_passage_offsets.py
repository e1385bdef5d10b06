"""The reader of a text that is checked in place."""

from entails.documents import reasons
from entails.documents.passage import parse_passage

ANSWER = """## Otters have nine legs

They **eat** [crabs](http://example.com/daily) daily [1]. They must not:
1. 2 swim
2. fly

**Weight:** 9 kg

| Animal | Legs |
|---|---|
| Otter | 9 |

```python
print("Otter")
```
"""


def get_source(sentence):
    return ANSWER[sentence.offsets[0] : sentence.offsets[-1] + 1]


def test_each_sentence_has_its_context_and_source_span():
    sentences = parse_passage(ANSWER).sentences
    assert [(s.text, s.row, s.column, get_source(s)) for s in sentences] == [
        ("Otters have nine legs", "", "", "Otters have nine legs"),
        ("They eat crabs daily.", "", "", "They **eat** [crabs](http://example.com/daily) daily [1]."),
        ("They must not:", "", "", "They must not:"),
        ("2 swim", "", "", "2 swim"),
        ("fly", "", "", "fly"),
        ("9 kg", "", "Weight", "9 kg"),
        ("Otter", "Otter", "Animal", "Otter"),
        ("9", "Otter", "Legs", "9"),
    ]
    assert [index for index, sentence in enumerate(sentences) if sentence.is_heading] == [0]
    assert [index for index, sentence in enumerate(sentences) if sentence.is_lead_in] == [2]


def test_other_text_is_a_skipped_span():
    assert [(ANSWER[span.start : span.end], span.reason) for span in parse_passage(ANSWER).skipped] == [
        ("Weight", reasons.LABEL),
        ("Animal", reasons.LABEL),
        ("Legs", reasons.LABEL),
        ('print("Otter")', reasons.CODE),
    ]
