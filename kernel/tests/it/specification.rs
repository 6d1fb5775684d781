//! Each rule, claim, cause and limit has one name in the specification, the code and the tests.

use std::fs;
use std::path::Path;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// All the test files but this one.
fn tests() -> String {
    let modules = read("tests/it/main.rs");
    let modules = modules.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let others = modules.filter(|name| !["specification", "support"].contains(name));
    others.map(|name| read(&format!("tests/it/{name}.rs"))).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

fn variants(path: &str, name: &str) -> Vec<String> {
    let source = read(path);
    let body = source.split_once(&format!("pub enum {name} {{\n")).unwrap().1;
    let lines =
        body.lines().take_while(|line| *line != "}").filter_map(|it| it.strip_prefix("    "));
    let names = lines.filter(|line| line.starts_with(char::is_uppercase));
    names.map(|line| words(line).next().unwrap().to_owned()).collect()
}

fn kebab(name: &str) -> String {
    let letters = name.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain([c]));
    letters.skip(1).collect::<String>().to_lowercase()
}

/// The first column of the table with this header.
fn table(header: &str) -> Vec<String> {
    let spec = read("../SPEC.md");
    let rows = spec.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    rows.map_while(|row| Some(row.strip_prefix("| `")?.split('`').next()?.to_owned())).collect()
}

#[test]
fn every_variant_has_its_row_and_its_test() {
    let tests = tests();
    for (path, name, header) in [
        ("src/failure.rs", "Cause", "| Cause |"),
        ("src/failure.rs", "Limit", "| Limit |"),
        ("../certs/src/certificate.rs", "Claim", "| Claim |"),
        ("../certs/src/certificate.rs", "Coverage", "| Coverage |"),
        ("../certs/src/datalog/evidence.rs", "Step", "| Step |"),
        ("../certs/src/dl/evidence.rs", "Law", "| Law |"),
        ("../certs/src/el/evidence.rs", "Witness", "| Witness |"),
    ] {
        let variants = variants(path, name);
        let mut named: Vec<String> = variants.iter().map(|it| kebab(it)).collect();
        let mut listed = table(header);
        // These two are the decoder's, and come before the kernel.
        listed.retain(|code| !["malformed", "unknown-version"].contains(&code.as_str()));
        named.sort();
        listed.sort();
        assert!(!named.is_empty());
        assert_eq!(named, listed, "{name}");
        for variant in variants {
            assert!(words(&tests).any(|word| word == variant), "no test names {name}::{variant}");
        }
    }
}

#[test]
fn every_el_rule_is_listed_in_tag_order_and_is_both_accepted_and_rejected() {
    let rules: Vec<String> =
        variants("../certs/src/el/evidence.rs", "Step").iter().map(|it| kebab(it)).collect();
    assert_eq!(rules, table("| Rule |"));
    let tests: String = tests().split_whitespace().collect();
    for rule in rules {
        assert!(tests.contains(&format!("accepts(\"{rule}\"")), "{rule} is never accepted");
        assert!(tests.contains(&format!("rejects(\"{rule}\"")), "{rule} is never rejected");
    }
}
