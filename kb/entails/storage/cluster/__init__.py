"""Past one machine: a store in shards, and Ray to hold them and to analyse what is loaded.

    shard        one shard: an ordinary store that follows the root's list of sources
    sharded      the root, which looks like one store to the loader and to the search
    on_ray       shards as actors, and analysis as tasks
    connection   joining a Ray cluster, or starting one that keeps to this machine
    deployment   which of these a knowledge base uses

Only `on_ray` and `connection` import Ray.
"""
