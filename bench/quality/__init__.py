"""How right the answers are, on public and generated networks."""
