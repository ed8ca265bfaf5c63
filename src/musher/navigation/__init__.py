"""The layers that propose motion, and the gate that picks among them."""
