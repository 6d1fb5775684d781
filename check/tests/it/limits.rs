//! Hostile certificates, given to a checker that has 2 GB of address space. Each gets a refusal
//! that names the cause. `campaign limits` has the cases that take seconds.

use std::fs;
use std::io::Write;
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use whycert_certs::{Certificate, Claim, DecodeError};
use whycert_check::Stored;

const THEORY: &str = "../certs/golden/v2/game.dl";
/// The magic number, the version and the digest.
const HEADER: usize = 8 + 32;

fn golden(ending: &str) -> Vec<u8> {
    fs::read(format!("{THEORY}.prove.{ending}")).unwrap()
}

#[track_caller]
fn assert_refused(certificate: &[u8], status: i32, words: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, certificate).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 2000000; exec "$0" "$@""#, env!("CARGO_BIN_EXE_whycert-check")]);
    let output = shell.arg(THEORY).arg(file.path()).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        output.status.code() == Some(status) && said.contains(words),
        "{}: {said}",
        output.status
    );
}

#[test]
fn a_forged_length_reserves_no_memory() {
    let honest = golden("cert");
    let forged = |at: usize, length: u64| {
        [&honest[..at], &[253], &length.to_le_bytes(), &honest[at + 1..]].concat()
    };
    // The number of goals, and the length of the first.
    for at in [HEADER, HEADER + 1] {
        for length in [1 << 31, 1 << 40, u64::MAX] {
            assert_refused(&forged(at, length), 1, "[malformed]");
        }
    }
    // Any other length: to reserve this much fails under every limit.
    for at in HEADER..honest.len() {
        assert!(Certificate::decode(&forged(at, 1 << 55)).is_err(), "at {at}");
    }
}

#[test]
fn every_truncation_is_malformed() {
    for path in glob::glob("../certs/golden/*/*.cert").unwrap().map(Result::unwrap) {
        let whole = fs::read(&path).unwrap();
        for length in 0..whole.len() {
            let result = Stored::decode(&whole[..length]);
            assert!(matches!(result, Err(DecodeError::Malformed(_))), "{path:?} at {length}");
        }
    }
    let json = golden("json");
    assert!((0..json.trim_ascii_end().len()).all(|it| Certificate::decode(&json[..it]).is_err()));
    for whole in [golden("cert"), json] {
        for length in [0, 3, 7, 8, HEADER, whole.len() / 2, whole.len() - 2] {
            assert_refused(&whole[..length], 1, "[malformed]");
        }
    }
}

#[test]
fn trailing_bytes_are_malformed() {
    for whole in [golden("cert"), golden("json")] {
        assert_refused(&[&whole[..], b"\0"].concat(), 1, "[malformed]");
        assert_refused(&whole.repeat(2), 1, "[malformed]");
    }
}

#[test]
fn an_unknown_version_is_named() {
    let mut binary = golden("cert");
    binary[7] = 3;
    assert_refused(&binary, 1, "version 3 is unknown");
    assert_refused(br#"{"whycert": 3, "certificate": "of another shape"}"#, 1, "[unknown-version]");
}

#[test]
fn a_gzip_bomb_is_not_inflated() {
    let mut member = GzEncoder::new(Vec::new(), Compression::best());
    member.write_all(&[0; 1 << 16]).unwrap();
    let member = member.finish().unwrap();
    assert_refused(&member.repeat(1000), 2, "larger than the limit");
    assert_refused(&member[..member.len() / 2], 2, "error: ");
}

#[test]
fn json_nested_100_000_deep_is_malformed() {
    for (open, close) in [("[", "]"), (r#"{"goals":"#, "}")] {
        let deep = format!("{}0{}", open.repeat(100_000), close.repeat(100_000));
        let whole = format!(r#"{{"whycert": 1, "certificate": {deep}}}"#);
        assert_refused(whole.as_bytes(), 1, "[malformed]");
    }
}

#[test]
fn a_long_goal_cannot_be_claimed_until_the_report_takes_hours() {
    let mut certificate = Certificate::decode(&golden("cert")).unwrap();
    certificate.goals = vec![format!("win({})", "a".repeat(1 << 20)).into()];
    for claim in [Claim::NotEntailed { goal: 0, model: 0 }, Claim::LeastModel] {
        certificate.claims = vec![claim; 100_000];
        let mut bytes = Vec::new();
        certificate.write_binary(&mut bytes).unwrap();
        assert_refused(&bytes, 3, "more claims about the same goals than the limit");
    }
}
