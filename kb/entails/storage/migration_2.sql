-- From format 1 to format 2. The new tables are filled when the sources are reindexed.

-- 0 while the source's file is missing: the source is stored and listed, but no query sees it.
ALTER TABLE sources ADD COLUMN active INTEGER NOT NULL DEFAULT 1;
-- The directory argument of the load that last found the source's file.
ALTER TABLE sources ADD COLUMN directory TEXT NOT NULL DEFAULT '';
-- Sentences that have no facts but are in the keyword and vector indexes.
ALTER TABLE sources ADD COLUMN prose INTEGER NOT NULL DEFAULT 0;
-- The id ranges of replaced and removed records, packed by `ranges.py`.
ALTER TABLE sources ADD COLUMN deleted BLOB NOT NULL DEFAULT x'';

ALTER TABLE requests ADD COLUMN source TEXT NOT NULL DEFAULT '';

-- In a shard, the counts cover only the sentences that the shard stores.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,        -- of its first sentence
    end_id INTEGER NOT NULL,       -- one past its last sentence
    record TEXT NOT NULL,
    is_added INTEGER NOT NULL,     -- appended by `add`, so that a reload of the source's file keeps it
    documents INTEGER NOT NULL,    -- 1, or 0 in a shard that lacks its first sentence
    sentences INTEGER NOT NULL,
    prose INTEGER NOT NULL,
    facts INTEGER NOT NULL,
    keywords INTEGER NOT NULL,
    metadata TEXT NOT NULL         -- a JSON object, or ''
) STRICT;

CREATE TABLE attributes (
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    document INTEGER NOT NULL,
    PRIMARY KEY (key, value, document)
) STRICT, WITHOUT ROWID;
CREATE INDEX attributes_by_document ON attributes (document);

-- The files that a load has listed and not yet finished.
CREATE TABLE pending_files (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
