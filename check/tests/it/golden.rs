//! Certificates stored by earlier releases. Add to `certs/golden`; never change what is there.

use std::collections::HashSet;
use std::fs;
use std::mem::discriminant;

use whycert_certs::Claim;
use whycert_check::{check, read_certificate};
use whycert_kernel::{Checker, Extent, Options, Statement};
use whycert_syntax::{Document, Overflow, Reading};

/// `THEORY.NAME.cert` and `THEORY.NAME.json` are one certificate about `THEORY`.
#[test]
fn every_stored_certificate_is_verified_whole_in_both_encodings() {
    let (mut claims, mut coverages) = (HashSet::new(), HashSet::new());
    for path in glob::glob("../certs/golden/*/*.cert").unwrap().map(Result::unwrap) {
        let certificate = read_certificate(&path).unwrap();
        assert_eq!(read_certificate(&path.with_extension("json")).unwrap(), certificate);
        let mut bytes = Vec::new();
        certificate.write_binary(&mut bytes).unwrap();
        assert_eq!(bytes, fs::read(&path).unwrap(), "{path:?}");
        for claim in &certificate.claims {
            claims.insert(discriminant(claim));
            if let Claim::Justifications(list) | Claim::Repairs(list) = claim {
                coverages.insert(discriminant(&list.coverage));
            }
        }
        let theory = path.with_extension("").with_extension("");
        // Only a Soufflé program can be read so, and its integers wrapped when these were made.
        let wrapping = Reading { overflow: Overflow::Wrap, ..Reading::default() };
        let document = Document::load_with(&theory, &wrapping)
            .or_else(|_| Document::load(&theory, None))
            .unwrap();
        let checker = Checker::new(document.theory(), Options::default()).unwrap();
        let checked = check(&document, &checker, certificate);
        for outcome in checked.unwrap_or_else(|it| panic!("{path:?}: {it}")).verified.outcomes() {
            let statement = &outcome.as_ref().unwrap().statement;
            if let Statement::Justifications(list) | Statement::Repairs(list) = statement {
                assert!(!matches!(list.extent, Extent::Undecided(_)), "{path:?}");
            }
        }
    }
    assert_eq!((claims.len(), coverages.len()), (8, 4), "every kind has a stored certificate");
}

#[test]
fn json_that_was_saved_as_utf_16_is_the_same_certificate() {
    let (path, saved) =
        ("../certs/golden/v1/game.dl.prove.json", tempfile::NamedTempFile::new().unwrap());
    let text = format!("\u{feff}{}", fs::read_to_string(path).unwrap());
    fs::write(&saved, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(read_certificate(saved.path()).unwrap(), read_certificate(path.as_ref()).unwrap());
}
