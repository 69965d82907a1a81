"""Finding the line at fault in a wrong answer, with no right answer to compare it with."""
