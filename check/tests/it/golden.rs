//! Certificates stored by earlier releases. Add to `certs/golden`; never change what is there.

use std::fs;
use std::path::Path;

use serde_json::Value;
use whycert_certs::FORMAT_VERSION;
use whycert_check::{Stored, check, read_certificate};
use whycert_kernel::{Checker, Options};
use whycert_syntax::{Document, Overflow, Reading, WordSize};

fn theory_of(certificate: &Path) -> Document {
    let (theory, mut reading) =
        (certificate.with_extension("").with_extension(""), Reading::default());
    // This program's integers do overflow.
    if theory.ends_with("v1/shop.dl") {
        reading.overflow = Overflow::Wrap;
    }
    if theory.ends_with("large.dl") {
        reading.word_size = WordSize::Bits64;
    }
    Document::load_with(&theory, &reading).unwrap()
}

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

        let document = theory_of(&path);
        let checker = Checker::new(document.theory(), Options::default()).unwrap();
        let checked =
            check(&document, &checker, stored).unwrap_or_else(|it| panic!("{path:?}: {it}"));
        let claims = parsed(&json)["certificate"]["claims"].as_array().unwrap().len();
        assert!((0..claims).all(|claim| checked.validity(claim).is_verified()), "{path:?}");
    }
}

/// The names of an enum's variants, as JSON has them.
fn variants(file: &str, name: &str) -> Vec<String> {
    let source = fs::read_to_string(format!("../certs/src/{file}.rs")).unwrap();
    let body = source.split_once(&format!("pub enum {name} {{\n")).unwrap().1;
    let lines =
        body.lines().take_while(|line| *line != "}").filter_map(|it| it.strip_prefix("    "));
    let names = lines.filter(|line| line.starts_with(char::is_uppercase));
    names.map(|it| it.chars().take_while(char::is_ascii_alphabetic).collect()).collect()
}

#[test]
fn the_current_format_has_every_rule_and_kind_of_evidence_stored() {
    let (mut evidence, mut programs) = (String::new(), String::new());
    for path in glob::glob(&format!("../certs/golden/v{FORMAT_VERSION}/*.json")).unwrap().flatten()
    {
        evidence += &fs::read_to_string(&path).unwrap().replace('-', "");
        let document = theory_of(&path);
        programs += &serde_json::to_string(document.theory()).unwrap();
    }
    let of_evidence = [
        ("certificate", "Claim"),
        ("certificate", "Coverage"),
        ("citations", "CitedTerm"),
        ("datalog/evidence", "Step"),
        ("datalog/constant", "Constant"),
        ("datalog/rewrite/mod", "Rewrite"),
        ("dl/evidence", "Axioms"),
        ("dl/evidence", "Law"),
        ("dl/ontology", "Atom"),
        ("dl/ontology", "Term"),
        ("el/evidence", "Step"),
        ("el/evidence", "Witness"),
    ];
    let of_theories = [
        ("datalog/program", "Literal"),
        ("datalog/function", "Test"),
        ("datalog/function", "Function"),
        ("datalog/function", "Fold"),
        ("el/ontology", "Part"),
        ("el/ontology", "Concept"),
    ];
    for (enums, text) in
        [(&of_evidence[..], evidence.clone()), (&of_theories, programs + &evidence)]
    {
        let text = text.replace('-', "").to_lowercase();
        for variant in enums.iter().flat_map(|(file, name)| variants(file, name)) {
            assert!(text.contains(&format!("\"{}\"", variant.to_lowercase())), "{variant}");
        }
    }
    assert!(evidence.contains(r#""excerpt":["#) && evidence.contains(r#""apart":[["#));
}

#[test]
fn json_that_was_saved_as_utf_16_is_the_same_certificate() {
    let (path, saved) =
        ("../certs/golden/v1/game.dl.prove.json", tempfile::NamedTempFile::new().unwrap());
    let text = format!("\u{feff}{}", fs::read_to_string(path).unwrap());
    fs::write(&saved, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(read_certificate(saved.path()).unwrap(), read_certificate(path.as_ref()).unwrap());
}

/// The code that renumbers is not trusted, but it reads strangers' files.
#[test]
fn no_altered_byte_of_an_old_or_outdated_certificate_causes_a_panic() {
    for name in [
        "v2/edited.dl.prove",
        "v2/edited.dl.justify",
        "v2/edited.ofn.prove",
        "v2/cases.ofn.count",
        "v1/game.dl.prove",
        "v1/game.dl.repair",
    ] {
        let name = std::path::Path::new("../certs/golden").join(name);
        let document = Document::load(&name.with_extension(""), None).unwrap();
        let checker = Checker::new(document.theory(), Options::default()).unwrap();
        let honest = fs::read(format!("{}.cert", name.display())).unwrap();
        let mut rejections = 0;
        for (at, byte) in honest.iter().enumerate().filter(|it| !it.1.is_ascii_lowercase()) {
            for altered in [0, byte.wrapping_add(1), byte.wrapping_sub(1), 200] {
                let bytes = [&honest[..at], &[altered], &honest[at + 1..]].concat();
                let Ok(stored) = Stored::decode(&bytes) else { continue };
                match check(&document, &checker, stored) {
                    Ok(checked) => drop(checked.to_store()),
                    Err(_) => rejections += 1,
                }
            }
        }
        assert!(rejections > 100, "{name:?}");
    }
}
