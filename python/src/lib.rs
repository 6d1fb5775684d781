//! `whycert._native`. `whycert/_native.pyi` gives the types.

mod errors;
mod grading;
mod pool;
mod questions;
mod records;
mod theory;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command as its own program would, and returns the exit status.
#[pyfunction]
#[pyo3(name = "main")]
fn run_program(py: Python, arguments: Vec<OsString>) -> Option<u8> {
    let code = py.detach(|| whycert::commands::main(arguments));
    (0..=u8::MAX).find(|&status| ExitCode::from(status) == code)
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("answers are plain data")
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("FORMAT_VERSION", whycert::FORMAT_VERSION)?;
    module.add_class::<theory::Document>()?;
    module.add_class::<grading::Ranker>()?;
    module.add_function(wrap_pyfunction!(run_program, module)?)?;
    module.add_function(wrap_pyfunction!(pool::limit_memory, module)?)?;
    module.add_function(wrap_pyfunction!(questions::ask, module)?)?;
    module.add_function(wrap_pyfunction!(grading::generate_tasks, module)?)?;
    module.add_function(wrap_pyfunction!(grading::grade, module)?)?;
    module.add_function(wrap_pyfunction!(grading::rewards, module)?)?;
    module.add_function(wrap_pyfunction!(grading::audit_tasks, module)?)
}
