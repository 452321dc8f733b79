"""Principal components and their relatives."""
