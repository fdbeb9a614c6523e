"""Networks, axiom losses, training, stacking and the saved model."""
