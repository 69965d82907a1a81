"""What a cell is: its role, its exercise, whether it is blank, whether the student wrote it."""
