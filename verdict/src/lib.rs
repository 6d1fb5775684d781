//! The kernel's result in the user's names. Users trust this crate, and it has no prover.
//!
//! [`check`] reads a certificate's goals against the user's own theory and runs the kernel. A valid
//! certificate may be about something else than its reader hopes, so ask [`Checked::proves`].

mod checked;
mod disjoint_sets;
mod error;
mod migration;
mod model;
mod requirement;
mod root_causes;
mod spelling;
mod taxonomy;
mod verdict;
mod wording;

pub use checked::{Checked, Seconds, check, dl_form};
pub use disjoint_sets::DisjointSets;
pub use error::{Error, Rejected, Result};
pub use migration::{Current, is_certificate, read_certificate};
pub use model::{Table, Tables};
pub use requirement::{Findings, Proves, Requirement};
pub use root_causes::RootCauses;
pub use spelling::{Spelling, nearest_constant};
pub use taxonomy::Taxonomy;
pub use verdict::{Allowed, Caveats, Qualifications, Status, Verdict};
pub use whycert_migrate::{Lapse, Stored, datalog_premises, el_citations};
pub use wording::{Citation, counted, limit_text, reason};
