"""The operations of the JSON API. Routes, request checking and the OpenAPI description all come from here.

A request's fields are the arguments of the `Session` method that has the operation's name.
"""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from entails_api import results
from entails_api.details import CheckDetails, FindDetails
from entails_api.passages import Scalar


class Arguments(Struct, forbid_unknown_fields=True):
    """An unknown field is rejected, since ignoring a misspelled one could change a verdict."""


class Passage(Arguments):
    """A text that is a document of its own. Citations return its id, title and metadata."""

    text: str
    id: str | int | None = None
    title: str | None = None
    metadata: dict[str, Scalar] | None = None


Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Premises = Annotated[tuple[str | Passage, ...], Meta(description="Texts that are true for this call only.")]
Sources = Annotated[tuple[str, ...] | None, Meta(description="Search these stored sources only; [] is none.")]
AllowLearned = Annotated[bool, Meta(description="Whether a proof may use the entailment classifier.")]
MinConfidence = Annotated[float | None, Meta(description="Less confident verdicts become unknown.")]
Details = Annotated[bool, Meta(description="Return an object with the whole result, and not only the array.")]
Where = Annotated[
    dict[str, Scalar | tuple[Scalar, ...]] | None,
    Meta(description="A metadata filter. Every key must match; an array matches any of its values."),
]


class Scoped(Arguments, kw_only=True):
    premises: Premises = ()
    sources: Sources = None
    allow_learned: AllowLearned = True


class ProofOptions(Scoped, kw_only=True):
    strict: Annotated[bool, Meta(description="Admit only proofs whose basis is logic.")] = False
    where: Where = None


class AskOptions(ProofOptions, kw_only=True):
    budget: Annotated[Count | None, Meta(description="Steps of search for each claim.")] = None
    min_confidence: MinConfidence = None
    nearest_evidence: Annotated[bool, Meta(description="Retrieve evidence for a proved claim too.")] = False


class AskRequest(AskOptions):
    claim: Annotated[str, Meta(examples=["Carnivores eat animals"])]


class AskManyRequest(AskOptions):
    claims: tuple[str, ...]


class ChooseRequest(Scoped):
    question: str
    options: tuple[str, ...]


class CheckRequest(ProofOptions):
    text: str
    min_confidence: MinConfidence = None
    details: Details = False


class FindRequest(ProofOptions):
    question: Annotated[str, Meta(examples=["What do otters eat?"])]
    limit: Count = 20
    offset: Count = 0
    details: Details = False


class SplitRequest(Arguments):
    text: str
    short: Annotated[bool, Meta(description="Also the clauses that dropping words leaves true.")] = False


class AnalyzeRequest(Arguments):
    sentence: str


class AddRequest(Arguments):
    texts: Annotated[tuple[str, ...], Meta(description="One document; each text holds whole sentences.")]
    source: str = "added"
    title: str = ""
    record_id: Annotated[str, Meta(description="The document's id. It replaces the record of that id.")] = ""
    metadata: dict[str, Scalar] | None = None


class RemoveRequest(Arguments):
    source: str
    record_id: Annotated[str | None, Meta(description="Remove only the record of this id.")] = None


class DeactivateRequest(Arguments):
    sources: tuple[str, ...]


class Page(Arguments):
    limit: Count | None = None
    offset: Count = 0


class ConflictsQuery(Page):
    source: Annotated[str | None, Meta(description="Only this source against the rest.")] = None
    exceptions: Annotated[bool, Meta(description="Also list exceptions to generics.")] = False
    allow_learned: AllowLearned = True


class LoadQuery(Arguments):
    name: Annotated[str, Meta(description="The source's name, whose ending tells the format. Never a path.")]
    layout: str | None = None
    format: str | None = None
    column: str | None = None
    replace: Annotated[bool, Meta(description="Let an export replace sources of the same names.")] = False


class Access(Struct):
    needs_token: bool
    can_write: bool


class Status(Struct):
    stats: results.Stats
    write_count: Annotated[int, Meta(description="Changes whenever a write through this server ends.")]
    formats: Annotated[dict[str, str], Meta(description="The format of each file name suffix that loads.")]


class Failure(Struct):
    error: Annotated[str, Meta(description="The kind of error, such as InvalidInput or NotFound.")]
    message: str


class Operation(NamedTuple):
    name: str
    method: str
    arguments: type[Arguments]
    result: object
    summary: str
    upload: bool = False
    """Whether the body is a file."""
    detailed_result: object = None
    """The result type if the request sets `details`."""

    @property
    def path(self) -> str:
        return f"/v1/{self.name}"

    @property
    def has_json_body(self) -> bool:
        """If not, the arguments are in the query string."""
        return self.method == "POST" and not self.upload


OPERATIONS = (
    Operation("ask", "POST", AskRequest, results.Answer, "Judge a claim"),
    Operation("ask_many", "POST", AskManyRequest, list[results.Answer], "Judge many claims, in order"),
    Operation(
        "check",
        "POST",
        CheckRequest,
        list[results.CheckedClaim],
        "Judge each claim of a document",
        detailed_result=CheckDetails,
    ),
    Operation(
        "find",
        "POST",
        FindRequest,
        list[results.Match],
        "Answer an open question",
        detailed_result=FindDetails,
    ),
    Operation("choose", "POST", ChooseRequest, results.Choice, "Answer a multiple-choice question"),
    Operation("conflicts", "GET", ConflictsQuery, list[results.Conflict], "List contradictions"),
    Operation("split", "POST", SplitRequest, list[results.Clause], "Split text into atomic clauses"),
    Operation("analyze", "POST", AnalyzeRequest, results.Analysis, "Show each word's polarity and sense"),
    Operation("sources", "GET", Page, list[results.Source], "List the sources, by name"),
    Operation("stats", "GET", Arguments, results.Stats, "Count what is stored"),
    Operation("add", "POST", AddRequest, results.Report, "Append a document to a source"),
    Operation("load", "POST", LoadQuery, results.Report, "Load or replace a file", upload=True),
    Operation("remove", "POST", RemoveRequest, results.Source, "Remove a source, or one record of it"),
    Operation("deactivate", "POST", DeactivateRequest, results.Report, "Mark sources as missing"),
    Operation("access", "GET", Arguments, Access, "Say what the caller may do"),
    Operation("status", "GET", Arguments, Status, "Get the state that the page polls"),
)
