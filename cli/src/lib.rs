//! Certified answers for Datalog programs and OWL 2 EL ontologies.
