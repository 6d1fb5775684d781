//! Consequence-based completion for OWL 2 EL.
