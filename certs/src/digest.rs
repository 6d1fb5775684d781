//! SHA-256 of a value's binary encoding.

use std::fmt;
use std::io::BufWriter;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};

use crate::{Text, encoding};

/// A SHA-256 hash: 32 bytes in the binary encoding, 64 hexadecimal digits in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// Hashes the binary encoding of `value`.
    pub fn of(value: &impl Serialize) -> Digest {
        let mut hasher = Sha256::new();
        encoding::write_binary(value, &mut BufWriter::new(&mut hasher))
            .expect("a hasher accepts every write");
        Digest(hasher.finalize().into())
    }

    fn from_hex(text: &str) -> Option<Digest> {
        let digits: Vec<u32> = text.chars().map(|c| c.to_digit(16)).collect::<Option<_>>()?;
        let digits: [u32; 64] = digits.try_into().ok()?;
        Some(Digest(std::array::from_fn(|i| (digits[2 * i] * 16 + digits[2 * i + 1]) as u8)))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Digest, D::Error> {
        if !deserializer.is_human_readable() {
            return Deserialize::deserialize(deserializer).map(Digest);
        }
        Digest::from_hex(&Text::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("a digest is 64 hexadecimal digits"))
    }
}
