//! The kernel's results in words.

mod finding;
mod rejection;

pub use rejection::reason;
pub(crate) use rejection::{Blame, rejected};

use std::fmt;

use serde::Serialize;
use whycert_certs::AxiomId;
use whycert_kernel::Limit;
use whycert_syntax::Document;
pub use whycert_syntax::counted;

/// An axiom as its author knows it. Citations sort in source order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Citation {
    /// Its position from 1 among the logical axioms or clauses, in source order.
    pub number: u32,
    /// The axiom in the user's notation.
    pub text: String,
    /// Its file and line.
    pub source: String,
}

impl Citation {
    /// The citation of an axiom of the document.
    pub fn of(document: &Document, axiom: AxiomId) -> Citation {
        let mut place = document.axiom_place(axiom);
        place.column = 0;
        let text = document.axiom_text(axiom);
        Citation { number: document.axiom_number(axiom), text, source: place.to_string() }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}  ({})", self.number, self.text, self.source)
    }
}

/// Why the kernel could not decide, and the way out if there is one.
pub fn limit_text(limit: Limit) -> &'static str {
    match limit {
        Limit::Work => "the kernel spent the work allowed; --effort 10 allows ten times as much",
        Limit::Stopped => "the check was stopped before it ended",
        Limit::Size => "a table is larger than the kernel's limit",
        Limit::MissingValue(_) => {
            "a rule needs a value that does not exist, as after an overflow, a division by zero or \
             a comparison of text with a number; `whycert model` names the row"
        }
        Limit::BoundsDiffer => {
            "for some subset of the axioms the kernel can neither derive the goal nor rule it out"
        }
        Limit::InexactGoal => "the goal goes beyond OWL 2 EL, so only a yes can be certified",
    }
}
