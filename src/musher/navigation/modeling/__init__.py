"""The modeling layer: models what each mover intends, predicts conflicts, and gives way."""
