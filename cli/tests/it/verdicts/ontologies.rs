//! An ontology has its meaning in OWL, or is refused.
