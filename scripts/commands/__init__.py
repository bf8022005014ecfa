"""One module per command, with `configure(parser)` and `run(args)`.

A module's docstring is its help: a summary line, then anything more, ending in an example.
Only the command that is run gets imported.
"""
