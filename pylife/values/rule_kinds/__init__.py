"""The kinds of rule. Each knows its spelling, its symmetries, its transition and its compiling."""
