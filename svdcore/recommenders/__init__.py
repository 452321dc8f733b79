"""Low-rank models of what people rate and choose."""
