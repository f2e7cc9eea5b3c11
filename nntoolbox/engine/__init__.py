"""Numbers only: outputs, gradients and damped least-squares steps, for any layer graph."""
