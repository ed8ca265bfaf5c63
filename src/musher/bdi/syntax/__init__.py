"""The language without an agent: terms, and how they are read, printed, unified and converted."""

from musher.bdi.syntax import printing, python_values, terms

terms.Converters.to_text = printing.show
terms.Converters.to_python = python_values.to_python
