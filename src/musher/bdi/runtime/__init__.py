"""What runs a program. The agent's state is built in three layers, and each function asks for the least it needs.

`QueryEngine` answers queries over the beliefs. `Mind` adds plans and intentions. `Interpreter` adds desires, messages
and the reasoning cycle. `Agent` is the host's view of an `Interpreter`.

The standard actions are known only through `builtin_registry`, which `musher.bdi.stdlib` fills.
"""
