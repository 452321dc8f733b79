"""How many components a matrix has, and what that many rebuild."""
