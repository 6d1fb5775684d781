//! Certificates stored by earlier releases. Add to `certs/golden`; never change what is there.

use std::fs;

use serde_json::Value;
use whycert_check::{check, read_certificate};
use whycert_kernel::{Checker, Options};
use whycert_syntax::{Document, Overflow, Reading};

/// `THEORY.NAME.cert` and `THEORY.NAME.json` are one certificate about `THEORY`, or about an earlier
/// version of it.
#[test]
fn every_stored_certificate_is_verified_whole_in_both_encodings() {
    for path in glob::glob("../certs/golden/*/*.cert").unwrap().map(Result::unwrap) {
        let stored = read_certificate(&path).unwrap();
        assert_eq!(read_certificate(&path.with_extension("json")).unwrap(), stored);
        let [mut binary, mut json] = [Vec::new(), Vec::new()];
        stored.write(false, &mut binary).and(stored.write(true, &mut json)).unwrap();
        assert_eq!(binary, fs::read(&path).unwrap(), "{path:?}");
        let parsed = |json: &[u8]| serde_json::from_slice::<Value>(json).unwrap();
        assert_eq!(parsed(&json), parsed(&fs::read(path.with_extension("json")).unwrap()));

        let theory = path.with_extension("").with_extension("");
        // This program's integers do overflow.
        let overflow =
            if theory.ends_with("v1/shop.dl") { Overflow::Wrap } else { Overflow::default() };
        let document =
            Document::load_with(&theory, &Reading { overflow, ..Reading::default() }).unwrap();
        let checker = Checker::new(document.theory(), Options::default()).unwrap();
        let checked =
            check(&document, &checker, stored).unwrap_or_else(|it| panic!("{path:?}: {it}"));
        let claims = parsed(&json)["certificate"]["claims"].as_array().unwrap().len();
        assert!((0..claims).all(|claim| checked.validity(claim).is_verified()), "{path:?}");
    }
}

#[test]
fn json_that_was_saved_as_utf_16_is_the_same_certificate() {
    let (path, saved) =
        ("../certs/golden/v1/game.dl.prove.json", tempfile::NamedTempFile::new().unwrap());
    let text = format!("\u{feff}{}", fs::read_to_string(path).unwrap());
    fs::write(&saved, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(read_certificate(saved.path()).unwrap(), read_certificate(path.as_ref()).unwrap());
}
