"""What a picture or a screen is pointed at."""

import random

import pytest

import pylife
from pylife import Box, World, drawing, pictures

BLOCK, GLIDER = pylife.lookup("block"), pylife.lookup("glider")  # it flies down and right


def framed(cells):
    return cells.crop(pictures.Framing().box(cells)).bbox


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("ship", ["glider", "lwss", "loafer", "copperhead"])
def test_a_ship_is_left_out_only_once_it_has_passed(ship, turn):
    ship = pylife.lookup(ship).rotate(turn)
    dx, dy = pylife.analyze(ship).displacement
    leaving, coming = ship.shift(300 * dx, 300 * dy), ship.shift(-300 * dx, -300 * dy)
    assert framed(BLOCK | leaving) == BLOCK.bbox
    assert framed(BLOCK | leaving | coming) == (BLOCK | coming).bbox
    assert framed(leaving | coming) == (leaving | coming).bbox


def test_millions_of_gliders_are_left_out_at_once():
    world = World(pylife.lookup("gosper-glider-gun"))
    world.step(10**9)
    assert max(pictures.Framing().box(world)[2:]) < 70
    assert pictures.Framing(ships=True).box(world) == world.bbox


@pytest.mark.parametrize(
    "cells",
    [
        BLOCK | BLOCK.shift(500, 500),
        (BLOCK | GLIDER.shift(500, 500)).replace(rule="B2/S"),
        (BLOCK | GLIDER.shift(500, 500)).replace(topology=pylife.Torus(10**6, 10**6)),
        BLOCK | pylife.Pattern({(500, 500): 200}),
    ],
)
def test_nothing_else_is_left_out(cells):
    assert pictures.Framing().box(cells) == cells.bbox


def test_the_camera_always_holds_the_box_and_seldom_moves():
    chance, camera, box, views = random.Random(1), drawing.Camera(), Box(0, 0, 3, 3), []
    sizes = [(10, 6), (40, 23), (160, 92)]
    for _ in range(2000):
        x, y, width, height = (side + chance.randint(-1, 2) for side in box)
        box = Box(x, y, max(width, 1), max(height, 1))
        number, view = camera.choose(box, sizes)
        assert view.box.union(box) == view.box and (view.width, view.height) == sizes[number]
        views.append(view)
    assert len(set(views)) < 100 and views[-1].zoom == 4
