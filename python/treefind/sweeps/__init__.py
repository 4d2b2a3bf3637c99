"""What would have been found: sweeps of plants, in a user's graph or in a model."""
