//! What is trusted never depends on the prover, and the prover never on the kernel.

use std::process::Command;

/// The workspace's crates that `package` needs to be built or tested, on any target.
fn needs(package: &str) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut found = vec![package.to_owned()];
    for next in 0.. {
        let Some(name) = found.get(next) else { break };
        let own = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == *name);
        for dependency in own.unwrap()["dependencies"].as_array().unwrap() {
            let name = dependency["name"].as_str().unwrap().to_owned();
            if dependency["path"].is_string() && !found.contains(&name) {
                found.push(name);
            }
        }
    }
    found.split_off(1)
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
