"""The knowledge bases that earlier releases wrote, and what they must answer."""

from contextlib import closing
from pathlib import Path

import apsw

RELEASES = sorted(Path(__file__).with_name("released").glob("*.zip"))
VERDICTS = {
    "Employees must not smoke in the barn": "true",
    "Acme hired a chemist": "true",
    "Acme hired a pilot": "unknown",
    "Marie Curie won a prize": "true",
    "Quolls have spots": "true",
    "Penguins fly": "false",
    "Snakes have wings": "unknown",
}


def invalidate_facts(directory):
    """Give a knowledge base the facts of a reader so different that they cannot even be decoded."""
    for file in directory.rglob("entails.db"):
        with closing(apsw.Connection(str(file))) as connection:
            connection.execute(
                """UPDATE sources SET reader = 'reader 0'; UPDATE state SET version = version + 1;
                UPDATE sentences SET facts = x'ff', vector = x'ff' WHERE facts NOT NULL"""
            )
    return directory


def get_verdicts(reasoner):
    return {answer.claim: answer.verdict for answer in reasoner.ask_many(list(VERDICTS), allow_learned=False)}
