"""How patterns and worlds show themselves."""


class Pictured:
    __slots__ = ()
