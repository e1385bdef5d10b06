"""The pipeline that loads text into a store.

    inputs          paths                                ->  files, and sources whose file is missing
    feeds, reindex  files, texts or stored sentences     ->  a stream of events
    pipeline        events                               ->  jobs, analyzed by a worker pool, in order
    batch_writer    analyzed jobs                        ->  transactions and a report

`operations` composes these for add, load and reindex, `passages` for the premises of one call, and
`upgrade` reindexes when the reader version changes.
"""
