"""Text on its way to a terminal."""


def printable(text: str) -> str:
    """Keeps it from acting as control codes."""
    return "".join(character if character.isprintable() else "\N{REPLACEMENT CHARACTER}" for character in text)


def counted(number: int, noun: str) -> str:
    """Such as "1 goal" and "2 goals", for a noun with a regular plural."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}s"
