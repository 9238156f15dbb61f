"""The bounds on a page of any listing."""

from kg_ontologies.errors import InputError

MOST_LISTED = 1000


def check_page(limit: int, offset: int = 0) -> None:
    if not 0 <= limit <= MOST_LISTED or offset < 0:
        raise InputError(f"Give a limit from 0 to {MOST_LISTED:,}, and an offset of 0 or more.")
