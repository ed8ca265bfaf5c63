"""The experiments on plan generation and on fast and slow thinking."""
