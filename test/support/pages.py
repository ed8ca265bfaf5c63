"""The manual's pages, as a Markdown reader sees them."""

from pathlib import Path

from markdown_it import MarkdownIt  # it comes with Typer

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


def tokens(text):
    """Those of the blocks, each followed by the inline ones that it holds."""
    blocks = MarkdownIt("commonmark").enable("table").parse(text)
    return [token for block in blocks for token in (block, *(block.children or ()))]


def code_blocks(text):
    """Each as its language and its text."""
    return [(token.info, token.content) for token in tokens(text) if token.type == "fence"]
