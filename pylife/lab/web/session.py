"""What a page asks and is answered. Python never speaks first, so frames cannot pile up.

A message has the page's name and its `events`, each a kind and then its arguments. The answer has
the `state` of the controls and the `picture`, each only if it is new, and is `busy` while asking
again would show more.
"""

import asyncio
import re
import zlib
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import count, starmap
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Thread
from typing import Any

from PIL import Image

from pylife.drawing.ansi import png_bytes
from pylife.drawing.palette import Color, hex_color
from pylife.drawing.shading import shade
from pylife.errors import ArgumentError, LifeError
from pylife.geometry import Raster, View
from pylife.lab import choices
from pylife.lab.board import Board, settled_as
from pylife.lab.choices import Form, Reply, Report
from pylife.lab.commands import Commands, error_text
from pylife.lab.document import Document
from pylife.lab.frames import BoardFrame, note_on
from pylife.lab.keys import GROUPS, KEYS
from pylife.lab.marks import marked, page_palette, palette_of
from pylife.lab.runner import Result, Runner
from pylife.lab.shapes import Turn
from pylife.lab.viewport import PageViewport
from pylife.pictures.film import still_png
from pylife.plugin_api.loop import Run
from pylife.plugin_api.records import Seed
from pylife.text import brief_number

Json = dict[str, Any]

LARGEST_PAGE = 4096  # pixels a side
PREVIEW_PIXELS = 96
MOST_PREVIEWS = 60
MOST_PAGES = 8
EFFECT_SECONDS = 0.03  # that an answer waits, to show what its events did
LATE_FRAME_SECONDS = 0.004  # or a frame that is only just late would be skipped
UNWATCHED_SECONDS = 1  # without a message, after which the world waits for the next


def _image(raster: Raster) -> Image.Image:
    return Image.frombytes("P", (raster.view.width, raster.view.height), raster.pixels)


def _png(image: Image.Image, colors: tuple[Color, ...]) -> str:
    image.putpalette(page_palette(colors), "RGBA")
    return b64encode(png_bytes(image, compress_level=1, compress_type=zlib.Z_RLE)).decode()


def _kinds_in_turn(seeds: list[Seed]) -> list[Seed]:
    """So that the first screen has a ship and a gun, and not only still lifes."""
    places: defaultdict[object, Iterator[int]] = defaultdict(count)
    return sorted(seeds, key=lambda seed: (bool(seed.options), next(places[seed.kind])))


def _card(seed: Seed) -> Json:
    try:
        shape = seed.pattern()
    except LifeError as error:
        return {"label": seed.name, "note": error_text(error)}
    view = View.around(shape.bbox, PREVIEW_PIXELS, PREVIEW_PIXELS)
    picture = shade(shape, view, palette_of(shape.rule, shape.state_count))
    about = {"label": seed.name, "note": choices.seed_facts(seed, shape), "tip": seed.description}
    return about | {"png": _png(_image(picture), picture.colors)}


class PageCommands(Commands):
    """Files come as uploads and go as downloads, by way of a folder of its own."""

    def __init__(self, board: Board, runner: Runner, folder: Path) -> None:
        super().__init__(board, runner)
        self.dialog: Json | None = None
        self.effects: Json = {}  # for the page to show or do, once
        self._folder, self._replies = folder, asyncio.Queue[Reply]()

    def tell(self, news: str | Exception) -> None:
        if isinstance(news, Exception):
            self.effects["error"] = error_text(news)
        else:
            self.effects["news"] = news

    def _set_clipboard(self, text: str) -> None:
        self.effects["clipboard"] = text

    def _show_report(self, report: Report) -> None:
        self.effects["report"] = report._asdict()

    def reply(self, reply: Reply) -> None:
        """One that does not fit is ignored, since it may answer a dialog that has gone."""
        if not (form := self.dialog):
            return
        offered = range(len(form.get("cards") or form["options"]) or 1)
        fits = reply.chosen in offered and len(reply.texts) == len(form["fields"])
        if fits or reply.button == "cancel":
            self.dialog = None
            self._replies.put_nowait(reply)

    async def _fill_in(
        self, form: Form, read: Callable[[Reply], Result], cards: list[Json] | None = None
    ) -> Result | None:
        await self._pause()
        if form.file:
            (label, path), *others = form.fields
            fields = [(label, Path(path).name), *others]
            form = form._replace(buttons={"ok": "Download"}, fields=fields)
        self.dialog = form._asdict() | {"cards": cards}
        while (reply := await self._replies.get()).button != "cancel":
            try:
                return read(reply)
            except (ValueError, LifeError) as error:
                fields = list(zip((label for label, _ in form.fields), reply.texts, strict=True))
                form = form._replace(fields=fields, chosen=reply.chosen)
                self.dialog = form._asdict() | {"problem": str(error)}
        return None

    async def _pick_seed(self) -> tuple[Seed, list[Turn]] | None:
        reply: Reply | None = Reply("search", 0, [""])
        while reply and reply.button == "search":
            seeds = choices.seeds_for(words := reply.texts[0])
            shown = (seeds if words else _kinds_in_turn(seeds))[:MOST_PREVIEWS]
            text = f"Showing {len(shown)} of {len(seeds):,}." if seeds else "Nothing matches."
            form = Form("Insert a shape", {}, text, fields=[(choices.SEARCH_ADVICE, words)])
            reply = await self._fill_in(form, lambda reply: reply, list(map(_card, shown)))
        return (shown[reply.chosen], []) if reply and shown else None

    def _path_for(self, name: str) -> Path:
        """A new one each time, so that no download replaces an earlier one."""
        folder = Path(mkdtemp(dir=self._folder))
        return folder / (re.sub(r"[^\w. +-]", "_", name)[-80:].strip(". ") or "pattern")

    def _hand_over(self, path: Path, news: str) -> None:
        self.effects["download"] = path.name, b64encode(path.read_bytes()).decode()

    async def upload(self, name: str, data: str) -> None:
        if await self._may_discard("opening another file"):
            (path := self._path_for(name)).write_bytes(b64decode(data))
            await self._open(path, path.name)


def _table() -> Json:
    """What the page makes its controls from. It cannot quit, and shows no notes."""
    groups = {
        title: [key._asdict() for key in keys if key.action not in ("quit", "")]
        for title, keys in GROUPS.items()
    }
    return {"groups": groups, "presets": choices.rule_presets()}


class Session:
    """A lab that outlives its pages. It lives on a thread of its own, and any thread may ask it."""

    def __init__(self, document: Document) -> None:
        self._ending = ExitStack()
        folder = Path(self._ending.enter_context(TemporaryDirectory(prefix="pylife-")))
        world, self._document = document.world, document
        self._runner = Runner(document, self._ending.enter_context(Run(world)))
        self._board = Board(self._runner, world, PageViewport)
        self._board.settings = self._board.settings._replace(explain=False)
        self._commands = PageCommands(self._board, self._runner, folder)
        self._busy = False
        self._acted_last: str | None = None  # the page that a download or a message is for
        self._told: dict[object, Json] = {}  # what each of the latest pages has been sent
        self._effect: Future[Any] = self._runner.ask(lambda document: None)
        self._turn, self._loop = asyncio.Lock(), asyncio.new_event_loop()
        self._doze = self._loop.call_later(UNWATCHED_SECONDS, self._runner.pause)
        Thread(target=self._loop.run_forever, name="pylife-session", daemon=True).start()
        self._runner.begin(lambda news: self._loop.call_soon_threadsafe(self._commands.tell, news))

    def close(self) -> None:
        self._runner.close()
        for job in tuple(self._commands.jobs):
            job.close()
        asyncio.run_coroutine_threadsafe(self._end_tasks(), self._loop)
        self._ending.close()

    async def _end_tasks(self) -> None:
        """A command may be waiting for its dialog."""
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        self._loop.stop()

    def while_stopped(self, work: Callable[[Document], Result], refit: bool = False) -> Result:
        self._runner.stop()
        result = self._runner.ask(work).result()
        if refit:
            self._loop.call_soon_threadsafe(self._board.fit_to, self._document.world.scene)
        return result

    def still(self) -> str:
        return b64encode(still_png(self._runner.ask(lambda now: now.cells).result())).decode()

    def answer(self, message: Any) -> Json:
        """A message that makes no sense is answered with an error."""
        return asyncio.run_coroutine_threadsafe(self._answer(message), self._loop).result()

    async def _answer(self, message: Any) -> Json:
        async with self._turn:
            answer: Json = {}
            try:
                answer |= {"page": str(message["page"]), "acted": bool(message["events"])}
                self._acted_last = answer["page"] if answer["acted"] else self._acted_last
                self._keep_awake()
                if self._document.lent is not None and (answer["acted"] or not self._busy):
                    self._effect = self._runner.ask(Document.lend)
                for event in message["events"]:
                    await self._obey(event)
            except Exception as error:
                self._commands.tell(error)
            await self._catch_up()
            if self._runner.running and self._runner.frame is self._board.frame:
                await asyncio.sleep(LATE_FRAME_SECONDS)
            commands = self._commands
            self._busy = self._is_working or not self._runner.is_idle or bool(commands.jobs)
            await asyncio.sleep(0)  # takes in the news that was posted before that
            if frame := self._runner.frame:
                self._board.show(frame)
            if (page := answer.get("page")) in (self._acted_last, None):
                answer, commands.effects = answer | commands.effects, {}
            return answer | self._news_for(page) | {"busy": self._busy}

    def _keep_awake(self) -> None:
        if self._doze.when() <= self._loop.time() and not self._commands.in_command:
            self._runner.resume()
        self._doze.cancel()
        self._doze = self._loop.call_later(UNWATCHED_SECONDS, self._runner.pause)

    @property
    def _is_working(self) -> bool:
        commands = self._commands
        return not self._effect.done() or (commands.in_command and not commands.dialog)

    async def _catch_up(self) -> None:
        until = self._loop.time() + EFFECT_SECONDS
        while self._is_working and self._loop.time() < until:
            await asyncio.sleep(0.001)

    async def _obey(self, event: object) -> None:
        board, commands = self._board, self._commands
        while commands.in_command and not commands.dialog:  # each event has its turn
            await asyncio.sleep(0.001)
        match event:
            case ["size", int(width), int(height)]:
                return board.set_size(min(width, LARGEST_PAGE), min(height, LARGEST_PAGE))
            case ["hello"]:
                self._told = {}
                return board.let_go()
            case ["reply", str(button), int(chosen), list(texts)]:
                return commands.reply(Reply(button, chosen, list(map(str, texts))))
            case _ if commands.dialog:
                return board.let_go()
            case ["point", int(x), int(y)]:
                return board.drag((x, y))
            case ["zoom", int(levels) | float(levels), int(x), int(y)]:
                return board.zoom(levels, (x, y))
            case ["slide", int(x), int(y)]:
                return board.slide((0, 0), (x, y))
            case ["leave"]:
                board.shows_cursor = False
            case ["press", int(x), int(y), bool(left), bool(selecting)]:
                board.press((x, y), left=left, selecting=selecting)
            case ["release"]:
                board.let_go()
            case ["do", str(action)] if action in KEYS:
                commands.perform(action)
            case ["switch", "birth" | "survive" as side, int(number)]:
                commands.start(commands.toggle_count(side, number))
            case ["rule", str(text)]:
                commands.start(commands.set_rule(text))
            case ["paste", str(text)]:
                commands.start(commands.paste(text or None))
            case ["upload", str(name), str(data)]:
                commands.start(commands.upload(name, data))
            case _:
                raise ArgumentError("the page sent an event that the lab does not know")
        self._effect = self._runner.ask(lambda document: None)
        return None

    def _news_for(self, page: str | None) -> Json:
        frame, marks = self._board.frame, self._board.marks
        news: Json = {}
        told = self._told.pop(page, {})
        now = {"dialog": self._commands.dialog, "frame": frame, "marks": marks}
        if not told:
            news["table"] = _table()
        if not told or told["dialog"] is not now["dialog"]:
            news["dialog"] = now["dialog"]
        if frame:
            news["state"] = self._state(frame)
            if told.get("frame") is not frame or told["marks"] != marks:
                news["picture"] = self._picture(frame)
        self._told = dict([*self._told.items(), (page, now)][-MOST_PAGES:])
        return news

    def _state(self, frame: BoardFrame) -> Json:
        board, rule, jobs = self._board, frame.rule, self._commands.jobs
        return {
            "generation": brief_number(frame.epoch),
            "population": brief_number(frame.population),
            "settled": settled_as(frame.cycle),
            "title": (frame.title or "pylife") + " (unsaved)" * frame.unsaved,
            "hint": f"{jobs[-1].doing}… (esc cancels)" if jobs else board.hint(frame),
            "speed": str(self._runner.speed),
            "rule": str(rule),
            "name": rule.name or "",
            "topology": str(frame.topology),
            "birth": choices.switches(rule, "birth"),
            "survive": choices.switches(rule, "survive"),
            "color": hex_color(palette_of(rule).states[board.editor.state]) * (rule.states > 2),
            "lit": sorted(board.lit),
            "moving": board.is_moving,
            "welcoming": board.welcoming,
            "holding": bool(board.editor.shape),
            "selecting": bool(board.editor.selection),
        }

    def _picture(self, frame: BoardFrame) -> Json:
        viewport, colors = frame.viewport, frame.picture.colors
        assert isinstance(viewport, PageViewport)
        raster = marked(viewport, frame.picture, frame.topology, self._board.marks)
        image, (left, top) = _image(raster), viewport.corner
        if viewport.zoom:  # far out there are no lines, so the empty margins need not be painted
            image = image.crop(box := image.getbbox() or (0, 0, 1, 1))
            left, top = left + box[0] * viewport.pixel, top + box[1] * viewport.pixel
        notes = enumerate(starmap(note_on, frame.forecast or ()))
        return {
            "png": _png(image, colors),
            "corner": (left, top),
            "pixel": viewport.pixel,
            "staggered": viewport.is_staggered,
            "background": hex_color(colors[0]) if frame.rule.colors else "",
            "notes": [(at, text, fate) for at, (text, fate) in notes if text],
        }
