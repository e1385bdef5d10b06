"""The events of the pipeline. Each source is a `Start`, its chunks, and a `Finish` or an `Abort`."""

from typing import NamedTuple

from entails.documents import Sentence
from entails.storage.catalog import SourceEntry
from entails.storage.records import Content
from entails_api.results import Skipped

READER_FAILED = "the reader failed on this sentence"


class Start(NamedTuple):
    name: str
    fingerprint: str = ""
    resumed_entry: SourceEntry | None = None
    """The source that an earlier run left unfinished. Without it, a source of the same name is replaced."""
    directory: str = ""
    """The directory argument in which the file was found."""
    is_reindex: bool = False
    """The new source has the text of the old one, so it keeps its state and is not reported as replaced."""

    @property
    def stored_count(self) -> int:
        return self.resumed_entry.size if self.resumed_entry else 0


class Chunk(NamedTuple):
    """Consecutive sentences of one document."""

    sentences: list[Sentence]
    position: int
    """Of the first sentence, in the document."""
    title: str
    record: str
    context: list[Sentence]
    """The preceding sentences, which are analyzed again to resolve pronouns."""
    metadata: str = ""
    """A JSON object, or the empty string."""
    is_added: bool = False


class Finish(NamedTuple):
    layout: str = ""
    fingerprint: str = ""
    is_complete: bool = True
    """False when an incomplete source is reindexed."""


class Abort(NamedTuple):
    """The rest of the source cannot be read. An older version of it remains."""


class Unchanged(NamedTuple):
    entry: SourceEntry
    directory: str = ""


class FileDone(NamedTuple):
    """The load has finished with the file `name`, successfully or not."""

    name: str


class Position(NamedTuple):
    """The feed's progress: in bytes of files, or in sentences of a store."""

    done: int


type Event = Start | Chunk | Skipped | Finish | Abort | Unchanged | FileDone | Position


class SentenceResult(NamedTuple):
    content: Content | None
    """None if the sentence is in no index."""
    skip_reason: str = ""
    """Why the sentence has no facts, if it has none."""
    is_error: bool = False


type ChunkAnalysis = list[SentenceResult]
