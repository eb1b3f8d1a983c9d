//! The input format: a line that says which inputs are valid.
