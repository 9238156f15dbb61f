"""Questions to a collection: rank, check, suggest, cluster, query."""
