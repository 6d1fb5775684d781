//! A theory that is read once, and the commands about it.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use whycert::Citation;
use whycert_check::Supplied;
use whycert_syntax::decode_text;

use crate::{json, pool};

/// A program or an ontology.
#[pyclass(frozen, module = "whycert._native")]
pub struct Document(whycert::Document);

#[pymethods]
impl Document {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, facts: Option<PathBuf>) -> PyResult<Document> {
        pool::run(py, |_| Ok(Document(whycert::Document::load(&path, facts.as_deref())?)))
    }

    #[staticmethod]
    fn parse(py: Python, bytes: &[u8], name: PathBuf) -> PyResult<Document> {
        pool::run(py, |_| {
            Ok(Document(whycert::Document::parse(&decode_text(bytes.into(), &name)?, &name)?))
        })
    }

    fn digest(&self, py: Python) -> PyResult<String> {
        pool::run(py, |_| Ok(self.0.theory().digest().to_string()))
    }

    fn warnings(&self) -> Vec<String> {
        let whycert::Document::Datalog(program) = &self.0 else { return Vec::new() };
        program.warnings().iter().map(ToString::to_string).collect()
    }

    fn axioms(&self, py: Python) -> PyResult<String> {
        let cite = |axiom| Citation::of(&self.0, axiom);
        pool::run(py, |_| {
            Ok(json(&self.0.source_order().into_iter().map(cite).collect::<Vec<_>>()))
        })
    }
}

/// Runs a command, and returns its output and its certificate.
#[pyfunction]
pub fn call(
    py: Python,
    arguments: Vec<OsString>,
    document: Option<&Bound<Document>>,
    claim: Option<&[u8]>,
) -> PyResult<(Vec<u8>, Option<Vec<u8>>)> {
    let supplied = Supplied { document: document.map(|it| &it.get().0), claim };
    let reply = pool::run(py, |stop| whycert::commands::call(arguments, supplied, stop))?;
    Ok((reply.output, reply.certificate))
}
