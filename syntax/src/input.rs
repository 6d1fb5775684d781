//! The one place where files are read.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::{Error, Place, unsupported_formats};

/// The largest file that is read.
pub const MAX_INPUT_BYTES: u64 = (1 << 32) - 1;

/// A gzipped file may grow to this many times its size, or to [`ALWAYS_INFLATED`] if that is more.
const MAX_INFLATION: u64 = 200;
const ALWAYS_INFLATED: u64 = 32 << 20;

/// The bytes of a file, gzipped or not.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let is_url = ["http://", "https://"].iter().any(|it| path.to_string_lossy().starts_with(it));
    let bytes = read_within_limit(path).map_err(|cause| {
        Place::file(path).error(match cause.kind() {
            _ if is_url => "whycert opens no URL; download the file first".into(),
            _ if path.is_dir() => "this is a folder, not a file".into(),
            io::ErrorKind::NotFound => "there is no such file".into(),
            _ => cause.to_string(),
        })
    })?;
    unsupported_formats::placeholder(&bytes)
        .map_or(Ok(bytes), |refusal| Err(Place::file(path).error(refusal)))
}

/// The text of a file, gzipped or not: UTF-8, or UTF-16 if a byte-order mark says so. Every line
/// end becomes `\n`.
pub fn read_text(path: &Path) -> Result<String, Error> {
    decode_text(read_bytes(path)?, path)
}

/// As [`read_text`], for bytes that are in memory. Errors cite `path`.
pub fn decode_text(bytes: Vec<u8>, path: &Path) -> Result<String, Error> {
    let (encoding, mark) =
        encoding_rs::Encoding::for_bom(&bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let text = if mark == 0 {
        String::from_utf8(bytes).map_err(|fault| {
            if let Some(refusal) = unsupported_formats::binary(fault.as_bytes()) {
                return Place::file(path).error(refusal);
            }
            let valid =
                String::from_utf8_lossy(&fault.as_bytes()[..fault.utf8_error().valid_up_to()]);
            Place::at(path, &valid, valid.len()).error("this is not UTF-8; save the file as UTF-8")
        })?
    } else {
        encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            .map(Cow::into_owned)
            .ok_or_else(|| {
                Place::file(path).error(format!("this is not valid {}", encoding.name()))
            })?
    };
    Ok(with_plain_line_ends(text))
}

/// Every line end becomes `\n`.
pub(crate) fn with_plain_line_ends(text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = |limit: u64| {
        io::Error::other(format!("its content is larger than the limit of {limit} bytes"))
    };
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_INPUT_BYTES {
        return Err(too_large(MAX_INPUT_BYTES));
    }
    let mut file = BufReader::new(file);
    let (source, limit): (Box<dyn Read>, u64) = if file.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        let limit = (size * MAX_INFLATION).clamp(ALWAYS_INFLATED, MAX_INPUT_BYTES);
        (Box::new(MultiGzDecoder::new(file)), limit)
    } else {
        (Box::new(file), MAX_INPUT_BYTES)
    };
    let mut bytes = Vec::new();
    bytes.try_reserve(size as usize + 1)?;
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}
