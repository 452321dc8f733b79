"""What each column is for, given the purpose: one profile, one vocabulary, one assignment."""
