"""The board: zooming and panning, turning pointer and keys into edits, and what to try next."""

from dataclasses import replace

from pylife.engines.recurrence import Cycle
from pylife.geometry import Box, Cell
from pylife.lab.editor import Editor, Tool
from pylife.lab.frames import WIDEST_RANGE, BoardFrame, ViewSettings
from pylife.lab.marks import Marks
from pylife.lab.runner import Runner
from pylife.lab.viewport import Follow, Place, Viewport
from pylife.pattern import Pattern
from pylife.text import brief_number
from pylife.world import World

PANS_ACROSS = 8  # key presses to pan by a whole board
_TOOL_HINTS = {
    "select": "Drag a box to select · d returns to drawing",
    "pan": "Drag to pan · d returns to drawing",
}


class Board:
    """`frame` is the latest, and `settings` are what the next one has been asked to show."""

    def __init__(self, runner: Runner, world: World, kind: type[Viewport] = Viewport) -> None:
        """`world` is read here, before the runner begins, to frame the first view."""
        self.settings = self._sent = ViewSettings(kind(0, 0, hexagonal=world.rule.hexagonal))
        self.frame: BoardFrame | None = None
        self.editor = Editor(runner.order)
        self.welcoming, self.shows_cursor, self._opened_close = True, False, False
        self._runner, self._first_scene, self._steady = runner, world.scene, False
        self._grabbed: Place | None = None  # where a pan last had hold of the board

    def changed(self) -> None:
        """Called when a command or a job ends, which may be long after the input that began it."""

    @property
    def viewport(self) -> Viewport:
        return self.settings.viewport

    @property
    def marks(self) -> Marks:
        marks = self.editor.marks
        return marks if self.shows_cursor else marks._replace(cursor=None)

    @property
    def is_moving(self) -> bool:
        """Whether the world is running, or on a jump."""
        return self._runner.running or bool(self.frame and self.frame.goal is not None)

    @property
    def is_explaining(self) -> bool:
        return self.settings.explain and self.viewport.level <= -1

    @property
    def lit(self) -> frozenset[str]:
        """The actions whose buttons show as switched on."""
        switches = {
            "insert" if self.editor.shape else f"tool {self.editor.tool}": True,
            "follow": self.settings.follow == "all",
            "by_age": self.settings.by_age,
            "explain": self.is_explaining,
        }
        return frozenset(action for action, on in switches.items() if on)

    def hint(self, frame: BoardFrame) -> str:
        """What the user can do next."""
        editor = self.editor
        if frame.goal is not None:
            return f"Jumping to {brief_number(frame.goal)} · esc cancels"
        if editor.shape:
            return "Click or enter stamps · r X Y turn it · esc ends"
        if editor.is_moving_selection:
            return "Arrows move it · enter drops it · esc cancels"
        if editor.selection:
            return f"{editor.selection.size}: drag moves · I identifies · esc ends"
        if editor.tool != "draw":
            return _TOOL_HINTS[editor.tool]
        if frame.forecast and frame.forecast[0][0] is None:  # it has no counts
            return "→ gives the next state of each cell that changes"
        if frame.forecast:
            return "Numbers count live neighbours · + is born · × dies"
        if frame.settings.explain and frame.viewport.level <= -1:
            return f"Only rules of range {WIDEST_RANGE} or less can be explained"
        if self.viewport.view.zoom:
            return "Drag to pan · zoom in to draw"
        last = "# for comments" if frame.has_comments else "? for help"
        return f"Click to draw · scroll to zoom · {last}"

    def show(self, frame: BoardFrame) -> None:
        self.frame, self.editor.grid = frame, frame.topology
        if self.editor.state >= frame.rule.states:
            self.editor.state = 1
        self.welcoming &= not frame.population
        if frame.settings is self._sent:
            self.settings = self.settings._replace(viewport=frame.viewport)

    def fit_to(self, box: Box | None) -> None:
        if not self.viewport.columns:  # nothing shows it yet
            self._first_scene = box
            return
        follow: Follow = "all" if self.settings.follow == "all" else "leaving"
        self._request(self.settings._replace(viewport=self.viewport.fitting(box), follow=follow))

    def _request(self, settings: ViewSettings) -> None:
        self.settings = settings
        self._sent = settings._replace(follow="off" if self._steady else settings.follow)
        self._runner.set_view(self._sent)

    def _hold_steady(self, steady: bool) -> None:
        """Following waits while the user drags, or the cells would slip under the pointer."""
        if steady != self._steady:
            self._steady = steady
            self._request(self.settings)

    def _pan_to(self, viewport: Viewport) -> None:
        if viewport != self.viewport:
            self._request(self.settings._replace(viewport=viewport, follow="off"))

    def _zoom_to(self, viewport: Viewport) -> None:
        follow: Follow = "off" if self.settings.follow == "off" else "leaving"
        self._request(self.settings._replace(viewport=viewport, follow=follow))

    def set_size(self, columns: int, lines: int) -> None:
        viewport = replace(self.viewport, columns=max(columns, 2), lines=max(lines, 1))
        if not self.viewport.columns:
            viewport = viewport.opening(self._first_scene)
            if viewport.level < 0:  # nobody has zoomed in to ask why
                self.settings, self._opened_close = self.settings._replace(explain=False), True
        self._request(self.settings._replace(viewport=viewport))

    def zoom(self, levels: float, about: Place | None = None) -> None:
        if self._opened_close:
            self.settings, self._opened_close = self.settings._replace(explain=True), False
        self._zoom_to(self.viewport.zoomed(levels, about))

    def follow(self) -> None:
        follow: Follow = "off" if self.settings.follow == "all" else "all"
        self._request(self.settings._replace(follow=follow))

    def by_age(self) -> None:
        self._request(self.settings._replace(by_age=not self.settings.by_age))

    def explain(self) -> None:
        """Turning it on zooms in as far as it needs, on the cursor if that is shown."""
        if self.shows_cursor and self.viewport.level > -1:
            closer = replace(self.viewport, level=-1)
            if not closer.shows(under := Box(*self.editor.cursor, 1, 1)):
                self._pan_to(self.viewport.centered(under, self.viewport.level))
        self.settings = self.settings._replace(explain=not self.is_explaining)
        self.welcoming = self._opened_close = False
        self._zoom_to(replace(self.viewport, level=min(self.viewport.level, -1)))

    def hold(self, shape: Pattern) -> None:
        """Takes up a shape to stamp, zooming out if that is needed to see all of it."""
        self.editor.hold(shape)
        if (level := self.viewport.fitting(shape.bbox).level) > self.viewport.level:
            self._zoom_to(replace(self.viewport, level=level))
        self.reveal_cursor()

    def _cell_under(self, place: Place) -> Cell:
        """By the picture that the user sees, which the settings may be ahead of."""
        return (self.frame.viewport if self.frame else self.viewport).cell_at(*place)

    def press(self, place: Place, *, left: bool, selecting: bool) -> None:
        editor, cell = self.editor, self._cell_under(place)
        if left and editor.is_moving_selection:  # it was picked up by its key
            editor.finish()
            return
        editor.finish()
        editor.move_to(cell)
        self._hold_steady(True)
        self.shows_cursor, self.welcoming = True, False
        on_selection = editor.selection and editor.selection.intersection(Box(*cell, 1, 1))
        if left and editor.shape:
            editor.apply()
        elif left and on_selection and not selecting and editor.tool != "pan":
            editor.begin_move()
        elif left and (editor.tool == "select" or selecting):
            editor.begin_selection()
        elif left and editor.tool == "draw" and not self.viewport.view.zoom:
            state = self.frame.state_at(cell) if self.frame else 0
            editor.begin_stroke(erasing=bool(state) and state == editor.state)
        else:
            self._grabbed = place

    def drag(self, place: Place) -> None:
        """The pointer has moved, whether or not it is pressed."""
        if self._grabbed:
            self.slide(self._grabbed, place)
            self._grabbed = place
        else:
            self.editor.move_to(self._cell_under(place))
            self.shows_cursor = True

    def slide(self, start: Place, end: Place) -> None:
        self._pan_to(self.viewport.dragged(start, end))

    def let_go(self) -> None:
        self.editor.finish()
        self._grabbed = None
        self._hold_steady(False)

    def pan(self, dx: int, dy: int) -> None:
        viewport = self.viewport
        stride = max(viewport.squares[0] // PANS_ACROSS, 1) * viewport.cells_per_line
        dx, dy = dx * stride, dy * stride
        if viewport.is_staggered:  # straight up and down on the screen
            dx += int(dy / 2)
        self._pan_to(viewport.panned(dx, dy))
        x, y = self.editor.cursor
        self.editor.move_to((x + dx, y + dy))

    def tool(self, tool: Tool) -> None:
        self.editor.put_down()
        self.editor.tool = tool

    def reveal_cursor(self) -> None:
        """Shows the cursor, in the middle if the view has left it behind."""
        if not self.viewport.shows(Box(*self.editor.cursor, 1, 1)):
            self.editor.finish()
            self.editor.move_to((self.viewport.x, self.viewport.y))
        self.shows_cursor, self.welcoming = True, False

    def cursor(self, dx: int, dy: int) -> None:
        if not self.editor.is_moving_selection:
            self.editor.finish()
        self._move_cursor(dx, dy)

    def extend(self, dx: int, dy: int) -> None:
        self.reveal_cursor()
        self.editor.begin_selection()
        self._move_cursor(dx, dy)

    def _move_cursor(self, dx: int, dy: int) -> None:
        self.reveal_cursor()
        x, y = self.editor.cursor
        stride = self.viewport.cells_per_line if self.viewport.view.zoom else 1
        self.editor.move_to((x + dx * stride, y + dy * stride))
        self._pan_to(self.viewport.reaching(self.editor.cursor))

    def apply(self) -> None:
        self.reveal_cursor()
        self.editor.apply()

    def move(self) -> None:
        """Picks the selection up by its middle."""
        self.editor.finish()
        x, y, width, height = self.editor.selected()
        self.editor.move_to((x + width // 2, y + height // 2))
        self._pan_to(self.viewport.reaching(self.editor.cursor))
        self.editor.begin_move()
        self.reveal_cursor()


def settled_as(cycle: Cycle | None) -> str:
    if cycle is None or cycle.dead:
        return ""
    if cycle.displacement != (0, 0):
        return f"period {brief_number(cycle.period)}, moving"
    return "still life" if cycle.period == 1 else f"period {brief_number(cycle.period)}"
