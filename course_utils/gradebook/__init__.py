"""Every read and write of a grade, and of all that a grade depends on."""
