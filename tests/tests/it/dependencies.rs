//! What is trusted never depends on the prover, and the prover never on the kernel. The
//! architecture draws how the crates depend on each other. The
//! specification lists the rest of what it depends on, and the tests that guard its assumptions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const SPEC: &str = include_str!("../../../SPEC.md");

fn metadata() -> Value {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn dependencies<'a>(metadata: &'a Value, package: &str) -> &'a [Value] {
    let own = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == package);
    own.unwrap()["dependencies"].as_array().unwrap()
}

/// The words in backticks, from this mark to the end of its paragraph.
fn quoted(mark: &str) -> BTreeSet<&'static str> {
    let text = SPEC.split_once(mark).unwrap().1;
    let text = text.split("\n\n").next().unwrap();
    text.split('`').skip(1).step_by(2).collect()
}

/// The workspace's crates that `package` needs to be built or tested, on any target.
fn needs(package: &str) -> Vec<String> {
    reachable(&metadata(), package, true)
}

fn reachable(metadata: &Value, package: &str, for_tests: bool) -> Vec<String> {
    let mut found = vec![package.to_owned()];
    for next in 0.. {
        let Some(name) = found.get(next) else { break };
        for dependency in dependencies(metadata, name) {
            let name = dependency["name"].as_str().unwrap().to_owned();
            let is_needed = for_tests || dependency["kind"].is_null();
            if is_needed && dependency["path"].is_string() && !found.contains(&name) {
                found.push(name);
            }
        }
    }
    found.split_off(1)
}

/// `a & b --> c --> d` has three arrows.
fn arrows(picture: &str) -> BTreeSet<(String, String)> {
    let mut arrows = BTreeSet::new();
    for line in picture.lines() {
        let steps: Vec<_> = line.trim().split(" --> ").collect();
        for pair in steps.windows(2) {
            for from in pair[0].split(" & ") {
                arrows.extend(pair[1].split(" & ").map(|to| (from.into(), to.into())));
            }
        }
    }
    arrows
}

#[test]
fn the_picture_of_the_architecture_has_each_dependency_that_no_others_imply() {
    let page = include_str!("../../../docs/architecture.md");
    let picture = page.split_once("```mermaid").unwrap().1.split_once("```").unwrap().0;
    let folder = |package: &str| package.strip_prefix("whycert-").unwrap_or("cli").to_owned();
    let metadata = metadata();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let names = packages.map(|it| it["name"].as_str().unwrap()).filter(|&it| it != "whycert-tests");
    let below: BTreeMap<_, _> =
        names.map(|name| (name, reachable(&metadata, name, false))).collect();
    let mut expected = BTreeSet::new();
    for (user, all) in &below {
        let direct = all.iter().filter(|it| !all.iter().any(|via| below[&**via].contains(it)));
        expected.extend(direct.map(|it| (folder(it), folder(user))));
        assert!(page.contains(&format!("\n| `{}` | ", folder(user))), "{user} has no row");
    }
    assert_eq!(arrows(picture), expected);

    let trusted = arrows(picture.split_once("  end").unwrap().0);
    let trusted: BTreeSet<_> = trusted.into_iter().map(|it| it.0).collect();
    assert_eq!(trusted, below["whycert-check"].iter().map(|it| folder(it)).collect());
}

#[test]
fn the_engine_needs_no_terminal_clock_or_argument_parser() {
    let metadata = metadata();
    for package in needs("whycert-engine").into_iter().chain(["whycert-engine".into()]) {
        for name in dependencies(&metadata, &package).iter().map(|it| it["name"].as_str().unwrap())
        {
            let unwanted = ["clap", "ctrlc", "indicatif", "mimalloc", "whycert-console"];
            assert!(!unwanted.contains(&name), "{package} needs {name}");
        }
    }
    let code = sources("../engine/src".as_ref());
    assert!(!["Instant", "sleep(", "println!"].iter().any(|it| code.contains(it)));
}

#[test]
fn the_kernel_needs_the_certificate_types_alone() {
    assert_eq!(needs("whycert-kernel"), ["whycert-certs"]);
}

#[test]
fn the_checking_command_needs_no_prover() {
    let needs = needs("whycert-check");
    assert!(needs.contains(&"whycert-kernel".into()), "{needs:?}");
    assert!(!needs.contains(&"whycert-prover".into()), "{needs:?}");
}

#[test]
fn the_prover_needs_no_kernel() {
    let needs = needs("whycert-prover");
    assert!(needs.contains(&"whycert-certs".into()), "{needs:?}");
    assert!(!needs.contains(&"whycert-kernel".into()), "{needs:?}");
}

#[test]
fn the_specification_lists_every_dependency_of_the_checking_command() {
    let metadata = metadata();
    let mut crates = needs("whycert-check");
    crates.push("whycert-check".into());
    let all = crates.iter().flat_map(|it| dependencies(&metadata, it));
    let outside = all.filter(|it| it["kind"].is_null() && it["path"].is_null());
    let mut expected: BTreeSet<&str> = outside.map(|it| it["name"].as_str().unwrap()).collect();
    expected.extend(["syntax", "whycert-check"]);
    assert_eq!(quoted("`certs` depend on"), expected);
}

fn sources(folder: &Path) -> String {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let text = |path: &Path| match path.extension() {
        Some(extension) if extension == "rs" => std::fs::read_to_string(path).unwrap(),
        _ if path.is_dir() => sources(path),
        _ => String::new(),
    };
    paths.map(|path| text(&path)).collect()
}

#[test]
fn each_assumption_names_tests_that_exist() {
    let code = ["../syntax", "../kernel", "../check", "../cli", "."]
        .map(|it| sources(it.as_ref()))
        .concat();
    let names = quoted("| Guarded by |").into_iter().filter(|it| it.contains('_'));
    let missing: Vec<_> =
        names.filter(|name| !code.contains(&format!("#[test]\nfn {name}"))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
