"""The `entails` command.

`commands` turns arguments into calls and `views` turns results into text. The commands import the engine,
the client and the views only when they run, so that `--help` and completion stay quick.
"""
