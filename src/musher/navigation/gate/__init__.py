"""The gate: censors what each layer sees, and lets one proposal through."""
