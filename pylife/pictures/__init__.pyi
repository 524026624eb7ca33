# The public names. `lazy.py` reads this list too, and loads each name on first use.
from pylife.pictures.film import Film as Film
from pylife.pictures.framing import Framing as Framing
from pylife.pictures.html_page import Animation as Animation
from pylife.pictures.html_page import animate as animate
from pylife.pictures.html_page import write_player as write_player
from pylife.pictures.painter import Painter as Painter
from pylife.pictures.recorder import Recorder as Recorder
from pylife.pictures.style import COLOR_OPTIONS as COLOR_OPTIONS
from pylife.pictures.style import SHIPS_OPTION as SHIPS_OPTION
from pylife.pictures.style import PictureStyle as PictureStyle
from pylife.pictures.svg import write_svg as write_svg
