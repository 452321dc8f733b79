"""From a Matrix to what is factored."""
