"""State tables: what they do, where they are found, and what is refused."""

import itertools
import os
import pickle
import random
import re

import numpy
import pytest
import reference
from plain_table import STYLES, PlainTable
from samples import GRID_KINDS, engines_for, random_grid
from systems import move_user_folders

import pylife
from pylife import Batch, Infinite, Pattern, Rule, RuleError, Torus, World
from pylife._core.stepper import DiagramBuilder
from pylife.rules.rule import find_rule

HEAD = "@RULE Trial\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
TRIAL = HEAD + "var a={1,2}\n0,a,0,0,0,a\n1,0,0,0,0,2\n@NAMES\n1 bud\n@COLORS\n2 1 2 3 ink\n"
TREE = "@RULE Trial\n@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=5\n1 0 2 1\n"
TREE += "".join(f"{depth}{f' {depth - 2}' * 3}\n" for depth in range(2, 6))


def load(text):
    return find_rule("Trial", embedded=text)


def check_engines(rng, table, grid, side):
    rule = load(table.text)
    corner = rng.choice([-2, 44])
    places = [(corner + x, corner + y) for x in range(side) for y in range(side)]
    start = {reference.locate(grid, *cell): rng.choice(table.used) for cell in places}
    start = {cell: state for cell, state in start.items() if cell and state} or {(0, 0): 1}
    generations = rng.randint(1, 2 * side - 3)
    expected = reference.step(start, table, grid, generations)
    for engine in engines_for(rule, grid):
        world = World(Pattern(start), rule, grid, engine=engine)
        world.step(generations)
        assert dict(world.cells.items()) == expected, (engine, grid, table.text)


@pytest.mark.parametrize(("shape", "symmetry"), STYLES)
def test_random_tables_agree_with_a_plain_interpreter(shape, symmetry):
    rng = random.Random(shape + symmetry)
    slow = (shape, symmetry) == ("Moore", "permute")
    for kind in ["plane", *rng.sample(GRID_KINDS, 0 if slow else 2)]:
        table = PlainTable(rng, shape, symmetry, rng.choice([2, 3, 4, 9, 18, 129, 130, 256]), 8)
        check_engines(rng, table, random_grid(rng, kind), 2 if slow else 6)


@pytest.mark.parametrize("symmetry", ["rotate4", "permute"])
def test_asking_for_the_cell_itself_first_gives_the_same_rule(monkeypatch, symmetry):
    def refuse_the_first_try(*arguments):
        return add_transitions(*arguments) if next(tries) % 2 else None

    add_transitions, tries = DiagramBuilder.add_transitions, itertools.count()
    monkeypatch.setattr(DiagramBuilder, "add_transitions", refuse_the_first_try)
    rng = random.Random(symmetry)
    for states in (3, 5):
        table = PlainTable(rng, "vonNeumann", symmetry, states)
        assert load(table.text).kind.compiled.places[0] == (0, 0)
        check_engines(rng, table, Infinite(), 7)


@pytest.mark.parametrize(("shape", "symmetry"), STYLES)
def test_a_list_of_transitions_gives_the_same_rule(monkeypatch, shape, symmetry):
    monkeypatch.setattr("pylife.rules.files.transitions.SLICES", ())
    rng = random.Random(symmetry + shape)
    slow = (shape, symmetry) == ("Moore", "permute")
    for kind in ["plane", *rng.sample(GRID_KINDS, 0 if slow else 1)]:
        states = rng.choice([2, 3, 4, 9, 18, 129, 130, 256])
        table = PlainTable(rng, shape, symmetry, states, 3 if slow else 20)
        check_engines(rng, table, random_grid(rng, kind), 2 if slow else 6)


@pytest.mark.parametrize(("max_memory", "threads"), [(None, 1), (600_000, 1), (2 << 20, 3)])
@pytest.mark.parametrize("states", [3, 10])
def test_hashlife_steps_chaos_that_overflows_its_caches(states, max_memory, threads):
    def total(state, seen):
        return (state + seen[0] * seen[1] + seen[2] + 2 * seen[3] + (seen[0] > 1)) % states

    rule = Rule.from_function(total, states, "vonneumann")
    start = Pattern.from_array(numpy.random.default_rng(1).integers(states, size=(40, 40)))
    hashed = World(start, rule, engine="hash", threads=threads, max_memory=max_memory)
    flat = World(start, rule, engine="tiles")
    for generations in 67, 32:
        hashed.step(generations), flat.step(generations)
        assert hashed.cells == flat.cells


def test_hashlife_steps_a_machine_across_collections():
    rng = numpy.random.default_rng(1)
    wires = rng.choice([0, 1, 3], (120, 120), p=[0.2, 0.01, 0.79])
    for line in range(1, 4):
        wires[line::4, numpy.arange(120) % 4 > 0] = 0
    start = Pattern.from_array(wires).replace(rule="WireWorld")
    hashed = World(start, engine="hash", max_memory=120_000)
    flat = World(start, engine="tiles")
    hashed.step(1000), flat.step(1000)
    assert hashed.cells == flat.cells


def tangled_table(rng):
    """Each transition looks at three neighbours, so nearly any set of them can still match."""
    table = PlainTable(rng, "Moore", "rotate4reflect", 24, 0)
    table.used = list(range(24))
    table.variables = {f"any{at}": table.used for at in range(9)}
    for _ in range(60):
        fixed = rng.sample(range(1, 9), 3)
        inputs = [rng.randrange(1, 24) if at in fixed else f"any{at}" for at in range(9)]
        table.lines.append([*inputs, rng.randrange(24)])
    return table


def sparse_table(rng):
    """It has 256 states and uses five."""
    return PlainTable(rng, "Moore", "rotate8reflect", 256, 12)


@pytest.mark.parametrize("make", [tangled_table, sparse_table])
def test_a_table_with_no_small_diagram_runs_everywhere(make):
    table = make(rng := random.Random(4))
    for grid in (Infinite(), Torus(7, 6)):
        check_engines(rng, table, grid, 6)
    rule, grid = load(table.text), Torus(5, 4)
    boards = numpy.random.default_rng(1).choice(table.used, (70, 4, 5)).astype("uint8")
    batch = Batch(boards, rule)
    batch.step(2)
    for before, after in list(zip(boards, batch.to_array(), strict=True))[::23]:
        expected = reference.step(dict(Pattern.from_array(before).items()), table, grid, 2)
        assert dict(Pattern.from_array(after).items()) == expected
        assert reference.step(dict(Pattern.from_array(before).items()), rule, grid, 2) == expected
    saved = pylife.parse(pylife.to_text(Pattern([(0, 0)], rule=rule)))
    assert saved.rule == pickle.loads(pickle.dumps(rule)) == rule


@pytest.mark.parametrize(
    ("lines", "later"),
    [
        ("var on={1}\nvar ash={2}\n0,on,0,0,0,on\non,0,0,0,0,ash", "2.A$2.A$2AB2A$2.A$2.A!"),
        ("var a={1,2]\n0,a,0,0,0,2", "2.B$2.B$2BA2B$2.B$2.B!"),
    ],
)
def test_named_states_and_a_stray_bracket_run_as_in_golly(lines, later):
    cells = pylife.evolve(Pattern([(2, 2)]), 2, rule=load(HEAD + lines))
    assert pylife.to_text(cells).splitlines()[2] == later


def test_names_and_colors_are_read():
    rule = load(TRIAL)
    assert (rule.name, str(rule), rule.state_names) == (
        "Trial",
        "Trial",
        ("empty", "bud", "state 2"),
    )
    assert (rule.colors[2], len(rule.colors), load(TREE).colors) == ((1, 2, 3), 3, None)
    assert load(TREE + "@COLORS\n0 0 255 255 0 0 blue to red\n").colors[1:] == (
        (0, 0, 255),
        (255, 0, 0),
    )


@pytest.mark.parametrize(
    "text",
    [
        TRIAL.replace("\n", "\r\n"),
        TRIAL.replace("\n", "\r"),
        TRIAL.replace("\n", " # note\n\n  ").replace(",", " , "),
        TRIAL.replace("1,0,0,0,0,2", "100002").replace("var a={1,2}", "var b={1}\nvar a = {b, 2}"),
        TRIAL.replace("1,0,0,0,0,2", "var bud={1}\nvar ink={2}\nbud,0,0,0,0,ink"),
        TRIAL.replace("2}", "2]").replace(":3", ":3 states").replace("0,0,2", "0,0,2; so: ink"),
        TRIAL.replace("rotate4", "permute").replace(
            "1,0,0,0,0,2", "symmetries:none\n100002\nsymmetries:rotate4"
        ),
        TRIAL.replace("@TABLE", "@TREE would be longer, and the\n @TABLE\nis below\n@TABLE"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, text, encoding):
    (path := tmp_path / "Trial.rule").write_bytes(text.encode(encoding))
    assert Rule.from_file(path) == Rule(str(path)) == load(TRIAL)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@RULE Trial\n", "no @TABLE or @TREE"),
        ("@RULE Trial\n@TABLE\n0,1,0,0,0,1", "line 3: n_states: must come before"),
        (HEAD.replace(":3", ":257"), "line 3: n_states is a number from 2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), "line 4: neighborhood is one of"),
        (HEAD.replace("rotate4", "rotate8"), "line 5: symmetries is one of"),
        (HEAD + "0,1,0,0,1", "line 6: a transition has 6 states or variables, not 5"),
        (HEAD + "0,1,0,0,0,0,1", "line 6: a transition has 6 states or variables, not 7"),
        (HEAD + "0,1,0,0,0,3", "line 6: a state is a number from 0 to 2, not '3'"),
        (HEAD + "\n0,x,0,0,0,1", "line 7: 'x' is neither a state nor a variable"),
        (HEAD + "var a={1,2}\n0,1,0,0,0,a", "line 7: the new state is the variable 'a'"),
        (HEAD + "var a={0-2}", "line 6: a state is a number from 0 to 2, not '0-2'"),
        (HEAD + "var a", "line 6: a variable is defined like this"),
        (HEAD + "0,1,0,0,0,1\nn_states:4", "line 7: n_states cannot change"),
        (TREE.replace("1 0 2 1", "1 0 3 1"), "line 6: '3' is not a state"),
        (TREE.replace("3 1 1 1", "3 1 0 1"), "line 8: '0' is not an earlier node of depth 2"),
        (TREE.replace("2 0 0 0", "2 0 0"), "line 7: a node has its depth and 3 entries"),
        (TREE.replace("nodes=5", "nodes=6"), "num_nodes is 6, but there are 5"),
        (TREE.replace("neighbors=4", "neighbors=6"), "line 4: num_neighbors is 4 or 8"),
    ],
)
def test_a_malformed_table_gets_its_line_and_cause(text, message):
    with pytest.raises(RuleError, match=message):
        load(text)


def test_huge_tables_are_refused():
    head = "@RULE Trial\n@TABLE\nn_states:200\nneighborhood:Moore\nsymmetries:none\n"
    head += f"var a={{{','.join(map(str, range(200)))}}}\n" + "".join(
        f"var {v}=a\n" for v in "bcdefghi"
    )
    with pytest.raises(RuleError, match=r"line 15: .* over 1,000,000 transitions"):
        load(head + "0,a,a,b,b,c,c,d,d,1")
    with pytest.raises(RuleError, match=r"@TABLE: .* over 1,000,000 transitions"):
        load(head.replace("none", "rotate8reflect") + "0,a,a,b,b,1,2,3,4,1\n" * 2)


def test_damaged_files_are_read_or_refused():
    rng = random.Random(1)
    pieces = [
        *"0123789,:={}#@\n\r\0 a-\u00b2\u0663",
        "var ",
        "@TREE\n",
        "9" * 5000,
        "symmetries:permute\n",
    ]
    read = 0
    for _ in range(1500):
        parts = re.findall(r"\w+|\W", rng.choice([TRIAL, TREE]))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(4, len(parts))
            parts[at : at + rng.randrange(3)] = rng.choices([*pieces, *parts], k=rng.randrange(3))
        try:
            rule = load("".join(parts))
        except RuleError:
            continue
        read += 1
        assert find_rule(str(rule), embedded=rule.rule_file) == rule
    assert read > 100


def test_rules_are_found_in_order(tmp_path, monkeypatch):
    monkeypatch.setenv("PYLIFE_RULES", f"{tmp_path / 'first'}{os.pathsep}{tmp_path / 'second'}")
    move_user_folders(monkeypatch, tmp_path)
    with pytest.raises(
        RuleError, match=r"no Trial\.rule in .*beside, .*first, .*second, "
    ) as error:
        find_rule("Trial", folder=tmp_path / "beside")
    searched = re.search(r"rule in (.*); set", str(error.value))[1].split(", ")
    for states, folder in enumerate(reversed(searched[:5]), 3):
        os.makedirs(folder)
        (tmp_path / folder / "Trial.rule").write_text(HEAD.replace(":3", f":{states}"))
        rule = find_rule("Trial", folder=tmp_path / "beside")
        assert (rule.states, rule.found_by_name) == (states, True)
    embedded = find_rule("Trial", folder=tmp_path / "beside", embedded=TRIAL)
    assert (embedded.states, embedded.found_by_name) == (3, False)


def test_a_name_in_a_file_is_never_a_path(tmp_path):
    (tmp_path / "Trial.rule").write_text(TRIAL)
    (folder := tmp_path / "patterns").mkdir()
    for name in ("../Trial", str(tmp_path / "Trial"), str(tmp_path / "Trial.rule")):
        with pytest.raises(RuleError):
            find_rule(name, folder=folder)


def test_a_table_that_comes_with_a_pattern_keeps_a_known_name(tmp_path):
    for name in ("Seeds", "LifeHistory", "B3", "2x2"):
        assert find_rule(name, embedded=TRIAL.replace("Trial", name)) == load(TRIAL)
    for name in ("Seeds", "Maple", "FooHistory"):
        (tmp_path / f"{name}.rule").write_text(TRIAL.replace("Trial", name))
        assert find_rule(name, folder=tmp_path) == load(TRIAL)


def test_old_tables_and_trees_are_files_without_headings(tmp_path):
    for suffix, text in ((".table", TRIAL.partition("@NAMES")[0]), (".tree", TREE)):
        path = tmp_path / f"Old{suffix[1:]}{suffix}"
        path.write_text(text.split("\n", 2)[2])
        path.with_suffix(".colors").write_text("# ink\ngradient = 0 0 9 9 0 0\ncolor=1 4 5 6\n")
        (tmp_path / "in.rle").write_text(f"x = 1, y = 1, rule = {path.stem}\nA!")
        found = pylife.read(tmp_path / "in.rle")
        for rule in (found.rule, Rule(str(path)), pylife.parse(pylife.to_text(found)).rule):
            assert (rule, rule.name) == (load(text), path.stem)
            assert rule.colors[1:] == ((4, 5, 6), (9, 0, 0))
    (path := tmp_path / "Bad.table").write_text("n_states:3\nneighborhood:round\n")
    with pytest.raises(RuleError, match=r"Bad\.table: line 2: neighborhood"):
        Rule.from_file(path)


@pytest.mark.parametrize("name", ["Trial", "WireWorld", "Brian's-Brain"])
def test_a_file_of_only_colors_recolors_the_rule_found_after_it(tmp_path, monkeypatch, name):
    (own := tmp_path / "own").mkdir()
    (own / "Trial.rule").write_text(TRIAL)
    monkeypatch.setenv("PYLIFE_RULES", str(own))
    (path := tmp_path / f"{name}.rule").write_text(looks := f"@RULE {name}\n@COLORS\n2 7 8 9\n")
    plain = Rule(name)
    for rule in (
        find_rule(name, folder=tmp_path),
        find_rule(name, embedded=looks + TREE.replace("Trial", "Other")),
        Rule.from_file(path),
    ):
        assert (rule, rule.colors[2], rule.state_names) == (plain, (7, 8, 9), plain.state_names)
        if rule.rule_file:
            again = find_rule(name, embedded=rule.rule_file)
            assert (again, again.colors, again.state_names) == (rule, rule.colors, rule.state_names)


def test_colors_need_a_rule(tmp_path):
    (path := tmp_path / "Lonely.rule").write_text("@RULE Lonely\n@NAMES\n1 bud\n")
    for attempt in (lambda: Rule.from_file(path), lambda: find_rule("Lonely", folder=tmp_path)):
        with pytest.raises(RuleError, match="only colours or names"):
            attempt()


def test_related_rules_share_colors(tmp_path):
    (tmp_path / "Trial-1.rule").write_text(TREE)
    (tmp_path / "Trial-shared.rule").write_text(TRIAL)
    rule = find_rule("Trial-1", folder=tmp_path)
    assert rule.colors == find_rule("Trial-1", embedded=rule.rule_file).colors == load(TRIAL).colors


def test_a_saved_pattern_and_a_pickle_need_no_rule_file(tmp_path):
    (path := tmp_path / "Trial.rule").write_text(TRIAL)
    pylife.write(Pattern({(0, 0): 2}, rule=Rule.from_file(path)), saved := tmp_path / "saved.rle")
    path.unlink()
    for rule in (pylife.read(saved).rule, pickle.loads(pickle.dumps(load(TRIAL)))):
        assert (rule, rule.name, rule.colors) == (load(TRIAL), "Trial", load(TRIAL).colors)
