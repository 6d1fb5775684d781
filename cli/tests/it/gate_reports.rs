//! `gate`: the reports.

use serde_json::{Value, json};

use super::{Folder, assert_has};

const ALL: &str = "gate --github --junit j.xml --sarif s.json --markdown m.md";

/// A project whose one false claim is explained by a symbol that is markup in every format.
fn unruly() -> Folder {
    let symbol =
        "</script> ]]> & | ```` @all [a](b) {0} \\\"\\n::error::x ##[error]y 5%0A \u{1b}[2J";
    let program = format!("p(\"{symbol}\").\nq(X) :- p(X).\nr(X) :- p(X), p(\"a\").\n");
    let folder = Folder::with("a,b.dl", &program).claiming("a,b.dl", "empty = ['q', 'r']");
    folder.expect(1, ALL);
    folder
}

#[test]
fn the_log_has_no_command_but_the_annotations() {
    let out = unruly().expect(1, ALL).out;
    assert!(!out.contains('\u{1b}') && !out.contains("##["), "{out}");
    let commands: Vec<_> = out.lines().filter(|it| it.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 3, "{out}");
    assert!(commands[0].starts_with(
        "::error file=whycert.toml,line=3,title=refuted%3A it is false that q is empty::"
    ));
    assert!(commands[2].starts_with("::warning file=a%2Cb.dl,line=2,"));
    assert_has(commands[1], "5%250A");
}

#[test]
fn junit_has_a_case_for_each_claim() {
    let xml = unruly().read("j.xml");
    assert_has(&xml, r#"<testsuite name="a,b.dl" tests="2" failures="1" errors="0">"#);
    assert_has(&xml, r#"<testcase classname="a,b.dl" name="r is empty"/>"#);
    assert_has(&xml, "q(&quot;&lt;/script&gt; ]]&gt; &amp; |");
    assert!(!["</script>", "]]>", "\u{1b}"].iter().any(|it| xml.contains(it)), "{xml}");
}

#[test]
fn sarif_has_the_lines_of_the_claim_and_the_axioms() {
    let log: Value = serde_json::from_str(&unruly().read("s.json")).unwrap();
    let [result] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log}") };
    let at = |uri, line, text: &str| {
        let end = text.len() + 1;
        let region =
            json!({ "startLine": line, "startColumn": 1, "endLine": line, "endColumn": end });
        json!({ "artifactLocation": { "uri": uri }, "region": region })
    };
    let (claim, rule) =
        (at("whycert.toml", 3, "empty = ['q', 'r']"), at("a%2Cb.dl", 2, "q(X) :- p(X)."));
    assert_eq!(result["locations"][0]["physicalLocation"], claim);
    assert_eq!(result["relatedLocations"][1]["physicalLocation"], rule);
    assert_has(result["message"]["text"].as_str().unwrap(), "See [axiom 1](1), [axiom 2](2).");
    assert_has(result["message"]["text"].as_str().unwrap(), "[a]\\(b) {{0}}");
}

#[test]
fn sarif_has_what_code_scanning_requires_and_follows_a_claim_that_moves() {
    let run = |claims: &str| {
        let folder = Folder::new().claiming("academic.dl", claims);
        folder.expect(1, ALL);
        serde_json::from_str::<Value>(&folder.read("s.json")).unwrap()["runs"][0].take()
    };
    let prints = |run: &Value| {
        let results = run["results"].as_array().unwrap().iter();
        Vec::from_iter(
            results.map(|it| it["partialFingerprints"]["primaryLocationLineHash"].clone()),
        )
    };
    let before = run("entails = ['student(alice)', 'professor(erin)']");
    let rule = &before["tool"]["driver"]["rules"][0];
    assert_eq!(rule["id"], before["results"][0]["ruleId"]);
    for field in ["shortDescription", "fullDescription", "help"] {
        assert!((1..=1024).contains(&rule[field]["text"].as_str().unwrap().len()), "{field}");
    }
    let (before, after) = (prints(&before), prints(&run("\n\nentails = ['professor(erin)']")));
    assert!(before[0].is_string() && before[0] != before[1]);
    assert_eq!(after, before[1..]);
}

#[test]
fn markdown_keeps_users_text_in_code() {
    let page = unruly().read("m.md");
    let [before, code, after] = page.split("`````").collect::<Vec<_>>()[..] else {
        panic!("{page}")
    };
    assert_has(before, "### refuted: it is false that `q is empty`");
    assert_has(code, "</script>");
    assert!(!before.contains("@all") && after == "\n", "{page}");
}

#[test]
fn markdown_fits_a_comment() {
    let goals: String = (0..400).map(|it| format!("person(nobody{it})\n")).collect();
    let folder = Folder::with("goals", &goals).claiming("academic.dl", "entails-from = ['goals']");
    folder.expect(1, ALL);
    let page = folder.read("m.md");
    assert!(page.len() < 65_536);
    assert_has(&page, "For lack of room");
    assert_has(&folder.read("j.xml"), r#"tests="400" failures="400""#);
}

#[test]
fn a_broken_manifest_leaves_no_green_report() {
    let folder = Folder::new().claiming("academic.dl", "entails = ['person(erin)']");
    folder.expect(0, ALL);
    let folder = folder.claiming("academic.dl", "\"a\\n::error::b\" = 1");
    let output = folder.expect(2, ALL);
    assert_eq!(output.err.lines().count(), 1, "{}", output.err);
    assert_has(&folder.read("j.xml"), r#"tests="1" failures="0" errors="1""#);
    assert_has(&folder.read("s.json"), r#""executionSuccessful": false"#);
    assert_has(&folder.read("m.md"), "The gate fails");
}
