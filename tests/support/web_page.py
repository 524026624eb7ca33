"""Talks to the lab's session as its page would."""


def settled(session, *events):
    """All that is said until the session has no more to show."""
    said = session.answer({"page": "a", "events": list(events)})
    while said["busy"]:
        said |= session.answer({"page": "a", "events": []})
    return said
