//! Errors, as the exceptions of `whycert/_errors.py`.

use pyo3::{PyErr, import_exception};
use whycert_check::{Error, Rejected};

import_exception!(whycert, InputError);
import_exception!(whycert, UsageError);
import_exception!(whycert, RejectedError);
import_exception!(whycert, UndecidedError);
import_exception!(whycert, InternalError);

pub fn exception(error: Error) -> PyErr {
    let text = whycert_console::describe(&error);
    match error {
        Error::Input(whycert_syntax::Error { place, .. }) => {
            let file = place.file.to_string_lossy().into_owned();
            let known = |position: usize| (position > 0).then_some(position);
            InputError::new_err((text, file, known(place.line), known(place.column)))
        }
        Error::Usage(_) => UsageError::new_err(text),
        Error::Rejected(Rejected { reason, step, .. }) => {
            RejectedError::new_err((text, reason, step.map(u32::from)))
        }
        Error::Undecided(_) => UndecidedError::new_err(text),
        Error::Fault(_) => InternalError::new_err(text),
    }
}
