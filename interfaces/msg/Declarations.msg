# All that the agent needs to know of its plugins, so that replay runs none of their code.
Declaration[] items
