"""The commands that wait, for the user or for the world. Each public method of a group is one."""
