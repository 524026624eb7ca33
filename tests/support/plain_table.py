"""Random @TABLE rules, and a plain interpreter of them that shares nothing with the product."""

from functools import cache
from itertools import permutations, product

N, NE, E, SE, S, SW, W, NW = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
RINGS = {
    "vonNeumann": [N, E, S, W],
    "Moore": [N, NE, E, SE, S, SW, W, NW],
    "hexagonal": [N, E, SE, S, W, NW],
    "oneDimensional": [W, E],
}
SYMMETRIES = {
    "vonNeumann": "none rotate4 rotate4reflect reflect_horizontal permute",
    "Moore": "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    "hexagonal": "none rotate2 rotate3 rotate6 rotate6reflect permute",
    "oneDimensional": "none reflect permute",
}
STYLES = [(shape, name) for shape, names in SYMMETRIES.items() for name in names.split()]


class PlainTable:
    """Has what the reference stepper asks of a rule. Its empty space stays empty."""

    range, births_from_nothing = 1, False

    def __init__(self, rng, shape, symmetry, states, length=25):
        self.neighborhood, self.symmetry, self.states = RINGS[shape], symmetry, states
        self.used = [0, 1, *rng.sample(range(2, states), min(states - 2, 3))]
        self.variables = {
            name: rng.sample(self.used, rng.randint(1, len(self.used))) for name in "cab"
        }
        self.variables |= {f"any{at}": self.used for at in range(9)}
        self.lines = [[0] * (len(self.neighborhood) + 2)]
        for _ in range(length):
            inputs = [
                rng.choice([0, rng.choice(self.used), rng.choice("abc"), *[f"any{at}"] * 3])
                for at in range(len(self.neighborhood) + 1)
            ]
            self.lines.append([*inputs, rng.choice([*self.used, rng.choice(inputs)])])
        self._shape, self._lookup = shape, cache(self._first_match)

    @property
    def text(self):
        return "\n".join([
            f"@RULE Trial\n@TABLE\nn_states:{self.states}",
            f"neighborhood:{self._shape}\nsymmetries:{self.symmetry}",
            *(f"var {name}={{{str(each)[1:-1]}}}" for name, each in self.variables.items()),
            *(",".join(map(str, line)) for line in self.lines),
            "",
        ])  # fmt: skip

    def next_state(self, state, neighbors):
        return self._lookup(state, tuple(neighbors))

    def _first_match(self, state, ring):
        arrangements = set(self._arrangements(ring))
        for *inputs, output in self.lines:
            # Of variables that occur twice, the one that is first by name changes fastest.
            twice = [name for name in self.variables if [*inputs, output].count(name) > 1]
            twice.sort(reverse=True)
            for values in product(*map(self.variables.get, twice)):
                bound = dict(zip(twice, values, strict=True))
                center, *around = (
                    self.variables.get(at := bound.get(item, item), [at]) for item in inputs
                )
                if state in center and any(
                    all(map(list.__contains__, around, seen)) for seen in arrangements
                ):
                    return bound.get(output, output)
        return state

    def _arrangements(self, ring):
        if self.symmetry == "permute":
            return permutations(ring)
        if self.symmetry == "reflect":
            return [ring, ring[::-1]]
        turns = int(self.symmetry[6]) if "rotate" in self.symmetry else 1
        turned = [ring[at:] + ring[:at] for at in range(0, len(ring), len(ring) // turns)]
        return turned + [one[:1] + one[:0:-1] for one in turned if "reflect" in self.symmetry]
