"""A plan and a submission in, a result out, with no course directory and no database."""
