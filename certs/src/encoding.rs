//! The two encodings of a certificate. The only module that knows of bincode.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;

use bincode::config::standard;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Certificate, Claim, Evidence, Questions, Theory};

/// The version of the certificate format that this release writes.
pub const FORMAT_VERSION: u8 = 2;

/// The most goals, claims or models of a certificate. One byte can stand for hundreds in memory.
pub const MAX_CLAIMS: usize = 1 << 20;

/// The start of the binary encoding. The version follows, as one byte.
pub const MAGIC: &[u8] = b"\x89WHYCRT";
const EXPORT_MAGIC: &[u8] = b"\x89WHYEXP";

/// Why some bytes are not a certificate.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The format version is not one that this release reads.
    #[error("certificate format version {0} is unknown here; the current one is {FORMAT_VERSION}")]
    UnknownVersion(u8),
    /// The bytes do not follow the format.
    #[error("not a well-formed certificate: {0}")]
    Malformed(String),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope<C> {
    whycert: u8,
    certificate: C,
}

impl Certificate {
    /// Writes the binary encoding. Give it a buffered writer.
    pub fn write_binary(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(MAGIC)?;
        out.write_all(&[FORMAT_VERSION])?;
        write_binary(self, &mut out)
    }

    /// Writes the JSON encoding. Give it a buffered writer.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        write_json(&Envelope { whycert: FORMAT_VERSION, certificate: self }, out)
    }

    /// Reads either encoding. Says nothing of whether the claims are true.
    pub fn decode(bytes: &[u8]) -> Result<Certificate, DecodeError> {
        match bytes.strip_prefix(MAGIC) {
            Some(&[FORMAT_VERSION, ref body @ ..]) => decode_binary(body),
            Some(&[version, ..]) => Err(DecodeError::UnknownVersion(version)),
            Some([]) => Err(malformed("it ends before the version")),
            None => {
                // Another version's body need not parse, so the version is read on its own.
                match envelope::<serde::de::IgnoredAny>(bytes)?.whycert {
                    FORMAT_VERSION => Certificate::decode_json_body(bytes),
                    version => Err(DecodeError::UnknownVersion(version)),
                }
            }
        }
    }

    /// Reads the JSON encoding, whatever version it names.
    pub fn decode_json_body(bytes: &[u8]) -> Result<Certificate, DecodeError> {
        Ok(envelope(bytes)?.certificate)
    }
}

/// All that a second checker needs, so that it can do without readers.
#[derive(Serialize)]
pub struct Export<'a> {
    /// The core theory.
    pub theory: &'a Theory,
    /// The certificate's goals in core form.
    pub questions: &'a Questions,
    /// It names the theory's digest.
    pub certificate: &'a Certificate,
    /// The DL form of the ontology and the goals, if the evidence is about that.
    pub dl: Option<&'a crate::dl::Ontology>,
    /// The answers that the certificate's lists need of an oracle.
    pub subsets: &'a [Subset],
}

/// That some goals do or do not follow from some of the axioms.
#[derive(Debug, Serialize)]
pub struct Subset {
    /// The axioms.
    pub axioms: crate::dl::Axioms,
    /// Each is `Entailed` or `NotEntailed`.
    pub claims: Vec<Claim>,
    /// For a program, it is about [`Program::excerpt`](crate::datalog::Program::excerpt) of the axioms.
    pub evidence: Evidence,
}

impl Export<'_> {
    /// Writes the binary encoding. Give it a buffered writer.
    pub fn write_binary(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(EXPORT_MAGIC)?;
        out.write_all(&[FORMAT_VERSION])?;
        write_binary(self, &mut out)
    }

    /// Writes the JSON encoding. Give it a buffered writer.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Envelope<'a> {
            whycert: u8,
            export: &'a Export<'a>,
        }
        write_json(&Envelope { whycert: FORMAT_VERSION, export: self }, out)
    }
}

fn write_json(value: &impl Serialize, mut out: impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

pub(crate) fn write_binary(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    match bincode::serde::encode_into_std_write(value, out, standard()) {
        Ok(_) => out.flush(),
        Err(bincode::error::EncodeError::Io { inner, .. }) => Err(inner),
        Err(other) => Err(io::Error::other(other)),
    }
}

fn decode_binary(body: &[u8]) -> Result<Certificate, DecodeError> {
    match bincode::serde::borrow_decode_from_slice(body, standard()) {
        Ok((certificate, length)) if length == body.len() => Ok(certificate),
        Ok(_) => Err(malformed("bytes follow its end")),
        Err(bincode::error::DecodeError::UnexpectedEnd { .. }) => Err(malformed("it is cut short")),
        Err(other) => Err(malformed(other)),
    }
}

fn envelope<'a, C: Deserialize<'a>>(json: &'a [u8]) -> Result<Envelope<C>, DecodeError> {
    serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
        .map_err(malformed)
}

fn malformed(cause: impl ToString) -> DecodeError {
    DecodeError::Malformed(cause.to_string())
}

/// Reads a list of at most [`MAX_CLAIMS`] items.
pub(crate) fn bounded<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    source: D,
) -> Result<Vec<T>, D::Error> {
    source.deserialize_seq(Bounded(PhantomData))
}

struct Bounded<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of at most {MAX_CLAIMS} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element()? {
            if items.len() == MAX_CLAIMS {
                return Err(A::Error::invalid_length(MAX_CLAIMS + 1, &self));
            }
            items.push(item);
        }
        Ok(items)
    }
}
