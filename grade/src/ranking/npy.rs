//! A matrix as `numpy.save` writes it, read a few rows at a time.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use whycert_syntax::Place;
use whycert_verdict::Result;

use super::Ranker;
use crate::Graded;

/// The cells that are read at once.
const BATCH: usize = 1 << 21;

struct Header {
    /// The bytes of a cell.
    width: usize,
    rows: usize,
    columns: usize,
}

impl Ranker {
    /// Scores every row of a `.npy` file of `float32` or `float64`.
    pub fn read(&mut self, path: &Path) -> Result<Graded> {
        let fail = |error: io::Error| Place::file(path).error(error.to_string());
        let mut file = BufReader::new(File::open(path).map_err(fail)?);
        let Header { width, rows, columns } = header(&mut file).map_err(fail)?;
        self.push(&[], columns)?;
        let (step, mut bytes) = (BATCH.div_ceil(columns), Vec::new());
        for first in (0..rows).step_by(step) {
            bytes.resize(step.min(rows - first) * columns * width, 0);
            file.read_exact(&mut bytes)
                .map_err(|_| Place::file(path).error("the matrix is cut short"))?;
            let cells: Vec<f64> = match width {
                4 => bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it).into()).collect(),
                _ => bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)).collect(),
            };
            self.push(&cells, columns)?;
        }
        self.finish()
    }
}

/// After the version and its length comes `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
fn header(file: &mut impl Read) -> io::Result<Header> {
    let mut start = [0; 10];
    let (Ok(()), [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, low, high]) =
        (file.read_exact(&mut start), start)
    else {
        return Err(io::Error::other("this is not a matrix that numpy.save wrote"));
    };
    let text =
        io::read_to_string(file.take(u16::from_le_bytes([low, high]).into()))?.replace(' ', "");
    let width = [("'<f4'", 4), ("'<f8'", 8)].into_iter().find(|it| text.contains(it.0));
    let (Some((_, width)), true) = (width, text.contains("'fortran_order':False")) else {
        return Err(io::Error::other("save the scores as numpy.ascontiguousarray(scores, float)"));
    };
    let shape = text.split_once("'shape':(").and_then(|it| it.1.split_once(')')?.0.split_once(','));
    match shape.map(|it| (it.0.parse(), it.1.parse())) {
        Some((Ok(rows), Ok(columns))) => Ok(Header { width, rows, columns }),
        _ => Err(io::Error::other(
            "the scores need a row for each task and a column for each candidate",
        )),
    }
}
