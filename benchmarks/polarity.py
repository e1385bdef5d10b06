"""The share of words that `analyze` gives the right polarity, on Hu and Moss's sentences.

python benchmarks/polarity.py DATA
"""

from itertools import chain

from entails.tasks.analyze import analyze
from scoring import format_rate
from tables import create_argument_parser, print_header, print_row

ARROWS = {"↑": "up", "↓": "down", "=": "flat"}
HELD_OUT = slice(4, None, 5)


def check_polarities(line: str) -> list[bool]:
    """Whether each marked word of a sentence such as "Every↑ dog↓ barks↑" gets its polarity."""
    text, expected = "", {}
    for token in line.split():
        if token[-1] in ARROWS:
            expected[len(text)] = ARROWS[token[-1]]
        text += token.rstrip("".join(ARROWS)) + " "
    found = {word.start: word.polarity for word in analyze(text.rstrip()).words}
    return [found.get(start) == polarity for start, polarity in expected.items()]


def main() -> None:
    data = create_argument_parser(__doc__).parse_args().data
    lines = (data / "language" / "polarity-gold.txt").read_text("utf-8").splitlines()
    sentences = [check_polarities(line) for line in lines if line.strip()]
    print_header("all words", "words of every fifth sentence, which were not studied")
    print_row(format_rate(chain(*sentences)), format_rate(chain(*sentences[HELD_OUT])))


if __name__ == "__main__":
    main()
