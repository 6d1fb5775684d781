//! Files in, verdict out, with no prover: the library behind `whycert-check`.
//!
//! [`check`] reads a certificate's goals against the user's own theory and runs the kernel. A valid
//! certificate may be about something else than its reader hopes, so ask [`Checked::proves`].
//!
//! ```
//! use whycert_check::{Proves, Requirement, check, read_certificate};
//! use whycert_kernel::{Checker, Options};
//! use whycert_syntax::Document;
//!
//! let document = Document::load("../examples/gate/access.dl".as_ref(), None)?;
//! let stored = read_certificate("../examples/gate/certificates/access.dl.goals.cert".as_ref())?;
//! let checked = check(&document, &Checker::new(document.theory(), Options::default())?, stored)?;
//!
//! let entails = |goal| Requirement::new(&document, goal, true);
//! assert_eq!(checked.proves(&entails("may(ann, read)")?), Proves::Yes);
//! assert_eq!(checked.proves(&entails("may(cat, edit)")?), Proves::No);
//! # Ok::<(), whycert_check::Error>(())
//! ```

pub mod command;
mod command_line;

pub use command_line::{Program, VERSION};
pub use whycert_console::*;
pub use whycert_verdict::*;
