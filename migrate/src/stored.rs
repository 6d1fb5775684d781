//! A certificate as it was stored, in any format that has been released.

use std::io::{self, Write};

use whycert_certs::{Certificate, DecodeError, Digest, Evidence, FORMAT_VERSION, MAGIC};
use whycert_syntax::Document;

use crate::{Malformed, datalog};

/// A certificate, with the format that its numbers follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    version: u8,
    certificate: Certificate,
}

impl From<Certificate> for Stored {
    fn from(certificate: Certificate) -> Stored {
        Stored { version: FORMAT_VERSION, certificate }
    }
}

impl Stored {
    /// Reads either encoding. Says nothing of whether the claims are true.
    pub fn decode(bytes: &[u8]) -> Result<Stored, DecodeError> {
        match Certificate::decode(bytes) {
            Err(DecodeError::UnknownVersion(1)) => {
                Ok(Stored { version: 1, certificate: decode_format_1(bytes)? })
            }
            current => current.map(Stored::from),
        }
    }

    /// Whether it is in the format that this release writes.
    pub fn is_current(&self) -> bool {
        self.version == FORMAT_VERSION
    }

    /// The same claims in the current format. `digest` is that of the document. A certificate about
    /// another theory goes on naming another.
    pub fn upgraded(self, document: &Document, digest: Digest) -> Result<Certificate, Malformed> {
        match document {
            // Ontologies were in canonical order from the start.
            Document::Datalog(program) if !self.is_current() => {
                datalog::from_format_1(program, digest, self.certificate).ok_or(Malformed)
            }
            _ => Ok(self.certificate),
        }
    }

    /// Writes the JSON encoding or the binary one, in the format that it came in.
    pub fn write(&self, as_json: bool, mut out: impl Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        match (self.is_current(), as_json) {
            (true, true) => return self.certificate.write_json(out),
            (true, false) => return self.certificate.write_binary(out),
            (false, true) => {
                self.certificate.write_json(&mut bytes)?;
                let mut json: serde_json::Value = serde_json::from_slice(&bytes)?;
                json["whycert"] = self.version.into();
                for (object, field) in NEW_FIELDS {
                    let object = json.pointer_mut(object).and_then(|it| it.as_object_mut());
                    object.map(|it| it.remove(field));
                }
                bytes = format!("{json}\n").into();
            }
            (false, false) => {
                self.certificate.write_binary(&mut bytes)?;
                bytes[MAGIC.len()] = self.version;
                bytes.truncate(bytes.len() - new_fields(&self.certificate));
            }
        }
        out.write_all(&bytes).and_then(|()| out.flush())
    }
}

/// The optional fields that format 2 has and format 1 lacks. In the binary encoding they come last.
const NEW_FIELDS: [(&str, &str); 2] =
    [("/certificate/evidence/datalog", "excerpt"), ("/certificate", "citations")];

fn new_fields(certificate: &Certificate) -> usize {
    1 + usize::from(matches!(certificate.evidence, Evidence::Datalog(_)))
}

fn decode_format_1(bytes: &[u8]) -> Result<Certificate, DecodeError> {
    let malformed = |cause: &str| DecodeError::Malformed(cause.into());
    let certificate = if let Some([_, body @ ..]) = bytes.strip_prefix(MAGIC) {
        let with_empty_fields = |count| {
            let padded = [MAGIC, &[FORMAT_VERSION], body, &vec![0; count]].concat();
            let certificate = Certificate::decode(&padded)?;
            let fits = new_fields(&certificate) == count;
            fits.then_some(certificate).ok_or_else(|| malformed("it does not end where it should"))
        };
        with_empty_fields(1).or_else(|first| with_empty_fields(2).map_err(|_| first))?
    } else {
        Certificate::decode_json_body(bytes)?
    };
    let has_excerpt =
        matches!(&certificate.evidence, Evidence::Datalog(it) if it.excerpt.is_some());
    if has_excerpt || certificate.citations.is_some() {
        return Err(malformed("it has a field that its format lacks"));
    }
    Ok(certificate)
}
