//! A theory that is read once.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use whycert::Citation;
use whycert_syntax::{Reading, decode_text};

use crate::pool;

/// A program or an ontology.
#[pyclass(frozen, module = "whycert._native")]
pub struct Document(pub whycert::Document);

/// Python's `_Source`, as far as it says how to read a theory.
#[derive(FromPyObject)]
struct Source {
    facts: Option<PathBuf>,
    overflow: String,
    word_size: i64,
    include: Vec<PathBuf>,
    macros: Vec<String>,
    lenient: bool,
    logic: String,
    catalog: Option<PathBuf>,
    language: Option<String>,
}

impl Source {
    fn reading(self) -> PyResult<Reading> {
        let overflow = self.overflow.parse().map_err(PyValueError::new_err)?;
        let word_size = self.word_size.to_string().parse().map_err(PyValueError::new_err)?;
        let logic = self.logic.parse().map_err(PyValueError::new_err)?;
        let Source { facts, include, macros, lenient, catalog, language, .. } = self;
        Ok(Reading {
            facts,
            overflow,
            word_size,
            include,
            macros,
            lenient,
            logic,
            catalog,
            language,
        })
    }
}

#[pymethods]
impl Document {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, source: Source) -> PyResult<Document> {
        let reading = source.reading()?;
        pool::run(py, |_| Ok(Document(whycert::Document::load_with(&path, &reading)?)))
    }

    #[staticmethod]
    fn parse(py: Python, bytes: &[u8], name: PathBuf, source: Source) -> PyResult<Document> {
        let reading = source.reading()?;
        pool::run(py, |_| {
            let text = decode_text(bytes.into(), &name)?;
            Ok(Document(whycert::Document::parse_with(&text, &name, &reading)?))
        })
    }

    fn digest(&self, py: Python) -> PyResult<String> {
        pool::run(py, |_| Ok(self.0.theory().digest().to_string()))
    }

    fn warnings(&self) -> Vec<String> {
        let whycert::Document::Datalog(program) = &self.0 else { return Vec::new() };
        program.warnings().iter().map(ToString::to_string).collect()
    }

    fn axioms(&self, py: Python) -> PyResult<Vec<(u32, String, String)>> {
        let cite = |axiom| Citation::of(&self.0, axiom);
        let cited = || self.0.source_order().into_iter().map(cite);
        pool::run(py, |_| Ok(cited().map(|it| (it.number, it.text, it.source)).collect()))
    }
}
