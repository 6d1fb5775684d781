//! Keywords from Python, and plain data to it.

use clap::ValueEnum;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde_json::Value;

use crate::errors::UsageError;

/// A wrong value is a `UsageError` that names its keyword.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn get<T: FromPyObjectOwned<'py> + Default>(&self, name: &str) -> PyResult<T> {
        self.get_or(name, T::default())
    }

    /// A keyword that is absent or None has its `default`.
    pub fn get_or<T: FromPyObjectOwned<'py>>(&self, name: &str, default: T) -> PyResult<T> {
        let value = self.0.get_item(name)?.filter(|it| !it.is_none());
        let value = value.map_or(Ok(default), |it| it.extract::<T>().map_err(Into::into));
        value.map_err(|error: PyErr| wrong(name, error.value(self.0.py())))
    }

    /// One of the words that the command's option takes.
    pub fn choice<T: ValueEnum>(&self, name: &str) -> PyResult<Option<T>> {
        let word: Option<String> = self.get(name)?;
        word.map(|it| T::from_str(&it, false).map_err(|error| wrong(name, error))).transpose()
    }
}

pub fn wrong(keyword: &str, cause: impl std::fmt::Display) -> PyErr {
    UsageError::new_err(format!("{keyword}: {cause}"))
}

pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(it) if it.is_f64() => it.as_f64().into_bound_py_any(py),
        Value::Number(it) => it.as_i128().into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.iter().map(|it| to_python(py, it));
            PyList::new(py, items.collect::<PyResult<Vec<_>>>()?).map(Bound::into_any)
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            fields.iter().try_for_each(|(name, it)| dict.set_item(name, to_python(py, it)?))?;
            Ok(dict.into_any())
        }
    }
}
