"""A local model behind an OpenAI-compatible address."""
