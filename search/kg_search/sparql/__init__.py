"""Users' SPARQL, run in processes that can be killed. `endpoint` is the way in."""
