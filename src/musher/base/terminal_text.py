"""Text on its way to a terminal."""


def printable(text: str) -> str:
    """Keeps it from acting as control codes."""
    return "".join(character if character.isprintable() else "\N{REPLACEMENT CHARACTER}" for character in text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
