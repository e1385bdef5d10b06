"""Questions as statements: yes/no questions whole, and wh-questions with an answer in the gap."""

import pytest

from entails.generation.yes_no import convert_yes_no_question
from entails.syntax.parser import parse_sentences
from entails.tasks.finding.questions import parse_question


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Do batteries store energy?", "Batteries store energy."),
        ("Does the dental plan cover braces?", "The dental plan covers braces."),
        ("Did the pilot land the plane?", "The pilot landed the plane."),
        ("Does the company that owns the site pay tax?", "The company that owns the site pays tax."),
        ("Can I borrow a laptop?", "I can borrow a laptop."),
        ("can interns work remotely", "Interns can work remotely."),
        ("Can you work part time for a competitor?", "You can work part time for a competitor."),
        ("Am I allowed to share my password?", "I am allowed to share my password."),
        ("Is the office in Leeds?", "The office is in Leeds."),
        ("Is Paris the capital of France?", "Paris is the capital of France."),
        ("Are whales fish?", "Whales are fish."),
        ("Is open enrollment in November?", "Open enrollment is in November."),
        ("Are part-time employees eligible for leave?", "Part-time employees are eligible for leave."),
        ("Is there a fee for late returns?", "There is a fee for late returns."),
        ("Has the board ever met in Rome?", "The board has met in Rome."),
        ("Do any birds swim?", "Some birds swim."),
        ("Can I cancel at any time?", "I can cancel at any time."),
        ("Don't otters swim?", "Otters swim."),
        ("Do otters not fly?", "Otters do not fly."),
        ("Does Acme never sell data?", "Acme never sells data."),
        ("If I resign, can I keep the laptop?", "If I resign, I can keep the laptop."),
        ("Is it true that owls hunt mice?", "Owls hunt mice."),
        ("Otters swim, don't they?", "Otters swim."),
        ("Do not share passwords", None),
        ("May is warm", None),
        ("Should you leave, you forfeit the bonus.", None),
        ("What do otters eat?", None),
        ("Otters swim.", None),
        ("?", None),
        ("Is?", None),
    ],
)
def test_yes_no_question(question, expected):
    assert convert_yes_no_question(parse_sentences([question])[0]) == expected


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Who approves leave requests", "the line manager", "The line manager approves leave requests."),
        ("How long does probation last?", "six months", "Probation lasts six months."),
        ("How long are records kept?", "seven years", "Records are kept for seven years."),
        ("How long do I have to file a claim?", "30 days", "You have 30 days to file a claim."),
        ("How often are salaries reviewed?", "once a year", "Salaries are reviewed once a year."),
        ("How old must I be to drive a van?", "25", "You must be 25 to drive a van."),
        ("How many days of leave do I get?", "25", "You get 25 days of leave."),
        ("How many days of leave do I get?", "25 days", "You get 25 days of leave."),
        ("Whose signature do I need?", "a director", "You need the signature of a director."),
        ("To whom must I report a gift?", "to Ann", "You must report a gift to Ann."),
        ("What percentage of fees is refunded?", "80%", "80% of fees is refunded."),
        ("What do I need to bring?", "a passport", "You need to bring a passport."),
        ("What is the shed used for?", "storage", "The shed is used for storage."),
        (
            "When will I be billed if I upgrade?",
            "immediately",
            "You will be billed immediately if you upgrade.",
        ),
        ("Why doesn't Acme ship glass?", "it breaks", "Acme does not ship glass because it breaks."),
        ("If I am sick, who do I call?", "your manager", "If you are sick, you call your manager."),
    ],
)
def test_wh_question(question, answer, expected):
    statement = parse_question(question).list_statements(shift_person=True)[0]
    assert statement.fill_gap(parse_sentences([answer])[0]) == expected
