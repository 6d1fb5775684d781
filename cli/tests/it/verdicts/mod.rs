//! Inputs that must never give a false or empty "verified", a silent misreading or lost data.

mod claims;
mod dl;
mod grading;
mod guards;
mod ontologies;
mod outputs;
mod programs;
