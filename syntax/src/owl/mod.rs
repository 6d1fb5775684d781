//! OWL 2 ontologies in every common format, their core form and their goals.
