//! Guesses an input format from examples.
