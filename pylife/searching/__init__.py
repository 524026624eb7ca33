"""Looking for patterns: parents by SAT, objects cell by cell, and rewinding."""
