"""Whatever a page sends, in whatever order, the lab answers and goes on working."""

import json
import random
import re
from base64 import b64encode
from contextlib import closing

import pytest
from web_page import settled

import pylife
from pylife.lab.document import Document
from pylife.lab.keys import KEYS
from pylife.lab.web.session import Session

NUMBERS = 0, 1, -1, 5, 40, 100, 250, -300, 10**6, 10**30, -(10**30)
TEXTS = "", " ", "5", "-3", "20x20", "infx9", "glider", "a.rle", "a.cells", "a.svg", "é\0", "\ud800"
RULES = "Life", "B2/S34H", "/2/3", "WireWorld", "LifeHistory", "B0/S8", "B3/S23:T9,9", "x"
PATTERNS = "3o!", "2A.B!", ".O\nOO", "xq4_153", "x = 3", "junk", ""
BUTTONS = "ok", "ok", "cancel", "search", "save", "discard", "drop", "x"
WRONG = None, True, 1.5, "", "x", [], [[]], {}
# How an exception that is no LifeError is reported.
CRASH = re.compile(r"\b[A-Z]\w*(Error|Exception)\b")


def any_events(rng):
    """Mostly what a page could send, though with numbers and words that it never would."""
    pick = rng.choice
    number, place = pick(NUMBERS), [pick((rng.randrange(200), *NUMBERS)) for _ in "xy"]
    upload = b64encode(pick(PATTERNS).encode()).decode()
    reply = ["reply", pick(BUTTONS), pick((0, 0, 1, number)), rng.sample(TEXTS, pick((0, 1, 1, 2)))]
    click = [
        "press",
        rng.randrange(200),
        rng.randrange(150),
        rng.random() < 0.8,
        pick((True, False)),
    ]
    command = ["do", pick(list(KEYS))]
    events = pick(
        [
            *[[command], [command, reply], [command, reply, ["reply", "cancel", 0, []]]] * 3,
            [click, ["point", *place], ["release"]],
            *([each] for each in (click, reply, ["release"], ["leave"], ["hello"])),
            [["size", *rng.choices((-1, 0, 1, 200, 333), k=2)]],
            [["zoom", pick((0.3, -2, 5, 1e308, -1e308)), *place]],
            [["slide", *place]],
            [["switch", pick(("birth", "survive")), number]],
            [["rule", pick(RULES + TEXTS)]],
            [["paste", pick(PATTERNS + TEXTS)]],
            [["upload", pick(TEXTS), upload[: pick((None, None, -1))]]],
        ]
    )
    if rng.random() < 0.1:
        at = rng.randrange(len(events[0]))
        events[0][at : at + 1] = rng.sample(WRONG, rng.randrange(3))
    return events


@pytest.mark.parametrize("seed", range(6))
def test_random_messages(seed, tmp_path):
    rng, document = random.Random(seed), Document(pylife.lookup("glider"), threads=1)
    with closing(Session(document)) as session:
        settled(session, ["size", 200, 150])
        for _ in range(60):
            events = any_events(rng)
            answer = session.answer({"page": rng.choice("ab"), "events": events})
            json.dumps(answer, allow_nan=False)
            assert not CRASH.search(answer.get("error", "")), events

        # Two dialogs may be open, one after the other, and the world may be running.
        upload = ["upload", "row.rle", b64encode(b"x = 3, y = 1, rule = B3/S23\n3o!").decode()]
        cancel, discard = (["reply", button, 0, []] for button in ("cancel", "discard"))
        session.answer({"page": "a", "events": [cancel, cancel, ["do", "cancel"], upload, discard]})
        settled(session, ["do", "step 1"])
        assert set(document.world.cells) == {(1, -1), (1, 0), (1, 1)}
    assert not list(tmp_path.iterdir())
