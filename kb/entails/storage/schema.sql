-- Format 1. Each `migration_N.sql` extends it.
-- Every table but the first three is keyed by the ids of `ids.py`, so a source is one range of each.

CREATE TABLE state (
    version INTEGER NOT NULL,      -- rises with every transaction
    next_source INTEGER NOT NULL,  -- ids are never used twice, so what is cached by id stays right
    unsaved INTEGER NOT NULL,      -- vectors added or removed since the FAISS file was written
    shards INTEGER NOT NULL        -- if not 0, only the sources are listed here, and the shards hold the rest
) STRICT;

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('live', 'draft', 'dead')),
    reader TEXT NOT NULL,          -- the version of the reader and lexicon that made its facts
    nonce INTEGER NOT NULL,        -- distinguishes it from the source of the same id in another knowledge base
    fingerprint TEXT NOT NULL,     -- of the file and the options that it was read with
    complete INTEGER NOT NULL DEFAULT 0,
    layout TEXT NOT NULL DEFAULT '',
    size INTEGER NOT NULL DEFAULT 0,       -- rows of `sentences`, with or without facts
    documents INTEGER NOT NULL DEFAULT 0,
    sentences INTEGER NOT NULL DEFAULT 0,  -- those with facts
    facts INTEGER NOT NULL DEFAULT 0,
    keywords INTEGER NOT NULL DEFAULT 0,
    errors BLOB                    -- the records that could not be read, to be reported again on a reload
) STRICT;
CREATE INDEX sources_by_name ON sources (name, status);
CREATE INDEX dead_sources ON sources (id) WHERE status = 'dead';

CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    request TEXT NOT NULL UNIQUE,
    digest BLOB NOT NULL,
    report BLOB NOT NULL
) STRICT;

-- What holds for the sentence `id` and all that follow it, up to the next section.
CREATE TABLE sections (id INTEGER PRIMARY KEY, section BLOB NOT NULL) STRICT;

-- A duplicate, or a sentence that asserts nothing, has no facts or vector, and is kept as context.
-- Prose from which no facts were extracted has only a vector.
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,     -- in its document, whose id is that of its first sentence
    line INTEGER NOT NULL,
    vector BLOB,
    facts BLOB,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE links (
    child TEXT NOT NULL,
    parent TEXT NOT NULL,
    sentence INTEGER NOT NULL,
    PRIMARY KEY (child, parent, sentence)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_parent ON links (parent, child, sentence);
CREATE INDEX links_by_sentence ON links (sentence);

-- A row for each fact. The low bits of its rowid are the fact's number in the sentence.
CREATE VIRTUAL TABLE logic USING fts5 (terms, content='', contentless_delete=1, detail=none, tokenize=ascii);
INSERT INTO logic (logic, rank) VALUES ('usermerge', 2);

-- A row for each sentence. The low bits of its rowid are the sentence's length, which BM25 needs.
CREATE VIRTUAL TABLE words USING fts5 (terms, content='', contentless_delete=1, detail=none, tokenize=ascii);
INSERT INTO words (words, rank) VALUES ('usermerge', 2);
