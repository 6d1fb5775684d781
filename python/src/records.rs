//! Tasks or predictions from Python, as the readers take them.
//!
//! Records are encoded here, since `json.dumps` takes about as long as grading them does.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PyMapping, PySet, PyString, PyTuple,
};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::errors::UsageError;

/// The deepest nesting of a record. One that holds itself is past it too.
const MAX_DEPTH: usize = 64;

pub enum Records {
    File(PathBuf),
    Json(String),
}

impl Records {
    /// Takes a path, a mapping from ids to records, or any iterable of records.
    pub fn of(records: &Bound<PyAny>) -> PyResult<Records> {
        if records.is_instance_of::<PyString>() || records.hasattr("__fspath__")? {
            return records.extract().map(Records::File);
        }
        let encode = |json: &mut Vec<u8>, value: &Bound<PyAny>| {
            serde_json::to_writer(json, &Json { value, depth: 0 })
                .map_err(|error| UsageError::new_err(error.to_string()))
        };
        let mut json = Vec::new();
        if records.cast::<PyMapping>().is_ok() && records.is_truthy()? {
            encode(&mut json, records)?;
        } else {
            // With a line for each, a message cites a record by its position.
            json.push(b'[');
            for (position, record) in records.try_iter()?.enumerate() {
                if position > 0 {
                    json.extend(b",\n");
                }
                encode(&mut json, &record?)?;
            }
            json.push(b']');
        }
        Ok(Records::Json(String::from_utf8(json)?))
    }
}

/// Sets, arrays and tensors are lists, and NaN is null. Paths, dates and the like are their text.
struct Json<'a, 'py> {
    value: &'a Bound<'py, PyAny>,
    depth: usize,
}

impl Serialize for Json<'_, '_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (value, depth, fail) = (self.value, self.depth + 1, S::Error::custom::<PyErr>);
        if depth > MAX_DEPTH {
            Err(S::Error::custom(format!(
                "a record is nested deeper than the limit of {MAX_DEPTH}"
            )))
        } else if let Ok(text) = value.cast::<PyString>() {
            out.serialize_str(&text.to_string_lossy())
        } else if let Ok(fields) = value.cast::<PyDict>() {
            let mut map = out.serialize_map(None)?;
            for (key, value) in fields {
                let key = key.str().map_err(fail)?;
                map.serialize_entry(&key.to_string_lossy(), &Json { value: &value, depth })?;
            }
            map.end()
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            let mut list = out.serialize_seq(None)?;
            for item in value.try_iter().map_err(fail)? {
                list.serialize_element(&Json { value: &item.map_err(fail)?, depth })?;
            }
            list.end()
        } else if value.is_none() {
            out.serialize_none()
        } else if let Ok(flag) = value.cast::<PyBool>() {
            out.serialize_bool(flag.is_true())
        } else if let Ok(number) = value.cast::<PyFloat>() {
            out.serialize_f64(number.value())
        } else if let Some(number) = value.cast::<PyInt>().ok().and_then(|it| it.extract().ok()) {
            out.serialize_i64(number)
        } else {
            Json { value: &plainer(value).map_err(fail)?, depth }.serialize(out)
        }
    }
}

fn plainer<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = value.py();
    if value.cast::<PyMapping>().is_ok() {
        py.get_type::<PyDict>().call1((value,))
    } else if value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>() {
        py.get_type::<PyList>().call1((value,))
    } else if value.hasattr("tolist")? {
        value.call_method0("tolist")
    } else {
        value.str().map(Bound::into_any)
    }
}
