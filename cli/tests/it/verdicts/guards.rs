//! Missing values, and the limits on memory, time and recursion.

use crate::{Folder, assert_has};

const GATE: &str = "[[theory]]\nfile = 'p.dl'\nfacts = '.'\nempty = ['violation']\n";

#[test]
fn text_against_number() {
    let folder = Folder::with("p.dl", "violation(N) :- pay(N, A), A > 1000.");
    folder.write("pay.facts", "cat\t$9000\neve\t1200 USD\n");
    folder.write("whycert.toml", GATE);
    let output = folder.expect(2, "gate");
    assert_has(&[output.out, output.err].concat(), "pay.facts:1");

    let folder = Folder::new();
    let rule = "violation(N) :- pay(N, A), A > 1000";
    let facts = r#"pay(bob, 5). pay(cat, "many"). exempt(cat)."#;
    folder.write("q.dl", &format!("{rule}. {facts}"));
    let error = folder.expect(2, "model q.dl").err;
    assert_has(&error, r#"cannot be compared with the string "many", for pay(cat, "many")"#);
    assert_has(&error, "q.dl:1");
    folder.expect(2, "prove q.dl violation(cat)");
    folder.expect(1, "prove q.dl violation(bob)");
    folder.write("q.dl", &format!("{rule}, not exempt(N). {facts}"));
    folder.expect(0, "model q.dl");
}

#[test]
fn overflow_in_kernel() {
    let folder = Folder::new();
    for (name, text) in
        [("risk.dl", RISK), ("forged.json", FORGED), ("sf.dl", MODES), ("sf.json", NONE_OPEN)]
    {
        folder.write(name, text);
    }
    let stored =
        "[[theory.certificate]]\nfile = 'forged.json'\nempty = ['too_large']\nentails = ['ok(o1)']";
    folder.write("whycert.toml", &format!("[[theory]]\nfile = 'risk.dl'\n{stored}"));
    let missing = "a value that does not exist";
    assert_has(&folder.expect(3, "gate --check-only").out, missing);
    let out = folder.expect(1, "check sf.dl sf.json --overflow wrap").out;
    assert_has(&out, r#"open("key") [missing-fact]"#);

    // The same model, of a program in which the mode is no number.
    folder.write("sf.dl", &MODES.replace("0x1FF", "0x1"));
    let honest = folder.answer(0, "model sf.dl --cert sf.json");
    folder.write("sf.dl", &MODES.replace("0x1FF", "0o777"));
    let other = folder.answer(0, "prove sf.dl mode(f,m)");
    let [from, to] = [&honest, &other].map(|it| it["theory"].as_str().unwrap());
    folder.write("sf.json", &folder.read("sf.json").replace(from, to));
    let out = folder.expect(3, "check sf.dl sf.json").out;
    assert_has(&out, missing);
    assert_has(&out, "sf.dl:5");
}

const RISK: &str = "order(o1, 5000000000, 4000000000).
order(o2, 3, 4).
too_large(O) :- order(O, Price, Count), Price * Count > 1000000.
ok(O) :- order(O, _, _), not too_large(O).
";
const FORGED: &str = r#"{"whycert": 1, "certificate": {"theory": "e10a9707b4366d34ae50a7ac04b0e71fa0f8e59c7aa3700d8e34ebf36bc14df8", "goals": ["too_large(_)", "ok(o1)"], "claims": [{"answers": {"goal": 0}}, {"entailed": {"goal": 1, "steps": [1]}}], "evidence": {"datalog": {"constants": [], "model": {"relations": [{"stratum": 0, "rows": {"count": 0, "cells": []}, "waves": [], "truths": []}, {"stratum": 1, "rows": {"count": 0, "cells": []}, "waves": [], "truths": []}, {"stratum": 2, "rows": {"count": 0, "cells": []}, "waves": [], "truths": []}], "demands": [{"relation": 1, "columns": [], "keys": {"count": 1, "cells": []}, "plans": [[0, 1, 2]]}]}, "steps": [{"given": 2}, {"rule": 1}], "premises": [1], "bindings": [1, 3, 5]}}}}"#;
const MODES: &str = r#".decl mode(f:symbol, m:symbol)
.decl open(f:symbol)
.output open
mode("key", "0x1FF").
open(f) :- mode(f, m), to_number(m) > 384.
"#;
const NONE_OPEN: &str = r#"{"whycert": 1, "certificate": {"theory": "7eaf420c98968c492869b9811404725e929c2b1a0cea5e212c45fbaa9e1d54bd", "goals": [], "claims": ["least-model"], "evidence": {"datalog": {"constants": [], "model": {"relations": [{"stratum": 0, "rows": {"count": 0, "cells": []}, "waves": [], "truths": []}, {"stratum": 1, "rows": {"count": 0, "cells": []}, "waves": [], "truths": []}], "demands": [{"relation": 1, "columns": [], "keys": {"count": 1, "cells": []}, "plans": [[0, 1, 2]]}]}, "steps": [], "premises": [], "bindings": []}}}}"#;

/// Ten thousand million facts.
fn product() -> Folder {
    let facts: String = (0..100).map(|it| format!("d({it}). ")).collect();
    Folder::with("p.dl", &(facts + "big(A, B, C, D, E) :- d(A), d(B), d(C), d(D), d(E)."))
}

#[test]
fn out_of_memory() {
    let folder = product();
    let output = folder.expect(3, "model p.dl --memory 50MB --cert big.cert");
    assert_has(&[output.out, output.err].concat(), "was spent while deriving big");
    assert!(!folder.path("big.cert").exists());
    folder.expect(2, "model p.dl --memory 50");
}

#[cfg(target_os = "linux")]
#[test]
fn the_memory_budget_follows_ulimit() {
    let output = product().run_after("ulimit -v 300000", "model p.dl --threads 1");
    assert_eq!(output.status, 3, "{}", output.err);
    assert_has(&[output.out, output.err].concat(), "was spent while deriving big");
}

#[cfg(target_os = "linux")]
#[test]
fn reading_and_writing_end_at_the_limits() {
    let folder = Folder::new();
    let interrupt =
        r#"mkfifo late.dl; "$0" model late.dl & exec 3>late.dl; kill -INT $!; wait $!; exit"#;
    for (setup, line, words) in [
        ("true", "model /dev/zero --memory 50MB", "was spent while reading /dev/zero"),
        ("mkfifo in.dl", "model in.dl --timeout 0", "the time ran out while reading in.dl"),
        (
            "mkfifo out",
            "model academic.dl --cert out --timeout 2",
            "the time ran out while writing out",
        ),
        (interrupt, "", "interrupted while reading late.dl"),
    ] {
        let output = folder.run_after(setup, line);
        assert_eq!(output.status, 3, "{}", output.err);
        assert_has(&output.err, words);
    }
}

#[test]
fn runaway() {
    let cycle = r#".decl e(a: symbol, b: symbol, w: number) e("a", "b", 1). e("b", "a", 2)."#;
    for text in [
        "n(0).\nn(Y) :- n(X), Y = X + 1.".to_owned(),
        format!(
            "{cycle} .decl d(a: symbol, n: number) .output d d(\"a\", 0).\nd(y, n + w) :- d(x, n), e(x, y, w)."
        ),
        format!(
            "{cycle} .decl p(a: symbol, s: symbol) .output p p(\"a\", \"a\").\np(y, cat(s, y)) :- p(x, s), e(x, y, _)."
        ),
    ] {
        let folder = Folder::with("p.dl", &text);
        let out = folder.expect(3, "model p.dl --max-facts 3000").out;
        assert_has(&out, "stopped early");
        assert_has(&out, "p.dl:2");
        let out = folder.expect(3, "model p.dl --max-facts 3000 --no-runaway-check").out;
        assert_has(&out, "the limit of 3000 facts was reached while deriving");
    }
}
