//! The grader never guesses.
