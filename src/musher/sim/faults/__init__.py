"""The faults that a scenario can inject. No physical robot runs this code."""
