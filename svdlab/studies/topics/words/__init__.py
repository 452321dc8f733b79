"""From texts to the terms that are counted, in Japanese, English and other scripts."""
