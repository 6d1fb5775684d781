//! `justify` and `repair` through negation and aggregates.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const ACCESS: &str = "user(ann). user(bob). banned(bob).\nallowed(X) :- user(X), not banned(X).\n";
const DEBTS: &str = "user(ann). user(bob). debt(bob). excused(cy).
banned(X) :- debt(X), not excused(X).
allowed(X) :- user(X), not banned(X).\n";

/// Each repair as its entries, with `+` for one that adds and `-` for one that removes.
fn repairs(answer: &Value) -> Vec<String> {
    let entry = |it: &Value| {
        let is_added = it["change"] == "add";
        assert_eq!(it["number"].is_null(), is_added);
        format!("{}{}", if is_added { '+' } else { '-' }, it["text"].as_str().unwrap())
    };
    let repair = |it: &Value| Vec::from_iter(it.as_array().unwrap().iter().map(entry)).join(" ");
    let mut all = Vec::from_iter(answer["repairs"].as_array().unwrap().iter().map(repair));
    all.sort();
    all
}

#[test]
fn a_repair_may_add_a_fact_and_the_list_is_certified_complete() {
    let folder = Folder::with("p.dl", ACCESS);
    let answer = folder.answer(0, "repair p.dl allowed(ann) --all --cert c.cert");
    assert_eq!(
        repairs(&answer),
        ["+banned(ann).", "-allowed(X) :- user(X), not banned(X).", "-user(ann)."]
    );
    assert_eq!((&answer["complete"], &answer["make"]), (&json!(true), &json!("fail")));
    assert_has(
        &folder.expect(0, "check p.dl c.cert").out,
        "3 repairs, from which no change can be left out",
    );
    for format in ["text", "markdown", "html"] {
        assert_has(
            &folder.expect(0, &format!("show p.dl c.cert --format {format}")).out,
            "add banned(ann).",
        );
    }
    // The goals of the changed programs, and the added facts, are not claims about this one.
    folder.expect(1, "check p.dl c.cert --not-entails allowed(ann)");
    folder.expect(1, "check p.dl c.cert --entails banned(ann)");
}

#[test]
fn a_list_that_only_the_prover_knows_to_be_complete_is_undecided() {
    let folder = Folder::with("p.dl", DEBTS);
    let answer = folder.answer(3, "repair p.dl allowed(ann) --all");
    assert_eq!(repairs(&answer)[0], "+debt(ann).");
    assert_eq!(
        (repairs(&answer).len(), &answer["complete"], &answer["exhaustive"]),
        (3, &json!(false), &json!(true))
    );
    assert_has(&folder.expect(3, "repair p.dl allowed(ann) --all").out, "On the prover's word");
    folder.expect(0, "repair p.dl allowed(ann) --smallest");
}

#[test]
fn a_goal_that_fails_is_made_to_hold() {
    let folder = Folder::with("p.dl", DEBTS);
    let all = repairs(&folder.answer(3, "repair p.dl allowed(bob) --all"));
    assert_eq!(all, ["+excused(bob).", "-banned(X) :- debt(X), not excused(X).", "-debt(bob)."]);
    assert_eq!(repairs(&folder.answer(0, "repair p.dl allowed(dee)")), ["+user(dee)."]);
    assert_has(&folder.expect(1, "repair p.dl allowed(bob) --make fail").out, "fails already");
    assert_has(&folder.expect(1, "repair p.dl allowed(ann) --make hold").out, "holds already");
    let each = folder.answers(0, "repair p.dl allowed(ann) allowed(bob) --each");
    assert_eq!([&each[0]["make"], &each[1]["make"]], ["fail", "hold"]);
    let both = folder.answer(0, "repair p.dl allowed(dee) allowed(eve)");
    assert_eq!(repairs(&both), ["+user(dee). +user(eve)."]);
}

#[test]
fn without_negation_a_false_goal_needs_no_repair_but_gets_advice() {
    let folder = Folder::with("p.dl", "a(1). b(2). p(X) :- a(X), b(X). q(3) :- a(1).");
    let answer = folder.answer(1, "repair p.dl p(1)");
    assert_eq!(answer["repairs"], json!([[]]));
    assert_eq!(answer["to_hold"], json!([{"change": "add", "text": "b(1)."}]));
    assert_eq!(repairs(&folder.answer(0, "repair p.dl p(3) --make hold")), ["+a(3). +b(3)."]);
    assert_has(&folder.expect(3, "repair p.dl q(4) --make hold").out, "no repair was found");
    folder.expect(2, "repair academic.ofn \"Dean SubClassOf Student\" --make hold");
}

#[test]
fn keeping_all_that_is_negated_gives_ordinary_repairs() {
    let folder = Folder::with("p.dl", DEBTS);
    folder.write("keep.txt", "debt(bob).\nexcused(cy).\nbanned(X) :- debt(X), not excused(X).\n");
    let answer = folder.answer(0, "repair p.dl allowed(ann) --all --keep keep.txt");
    assert_eq!(repairs(&answer), ["-allowed(X) :- user(X), not banned(X).", "-user(ann)."]);
    assert_has(answer["finding"].as_str().unwrap(), "exactly 2 minimal repairs");
}

#[test]
fn a_justification_lists_the_absences_and_aggregates_that_it_relies_on() {
    let folder = Folder::with("p.dl", &format!("{DEBTS}allowed(X) :- owner(X).\nowner(ann).\n"));
    let answer = folder.answer(0, "justify p.dl allowed(ann) --all --cert c.cert");
    assert_eq!(answer["justifications"][0][0]["text"], "user(ann).");
    assert_eq!(answer["relies_on"], json!([["not banned(ann)"], []]));
    assert_has(
        &folder.expect(0, "show p.dl c.cert").out,
        "Justification 1 relies on:\n  not banned(ann)",
    );
    assert_has(&folder.expect(0, "check p.dl c.cert").out, "as they are in the whole program");
    folder.expect(1, "justify p.dl allowed(bob)");
}

#[test]
fn a_repair_goes_through_an_aggregate_and_is_applied() {
    let folder = Folder::with(
        "p.dl",
        ".decl vote(x:symbol, by:number) .input vote .decl bill(x:symbol) .decl won(x:symbol) .output won
         bill(\"a\"). bill(\"b\").
         won(x) :- bill(x), count : { vote(x, _) } >= 2.",
    );
    folder.write("vote.facts", "a\t1\na\t2\nb\t1\n");
    folder.write("goal.txt", "won(\"a\")");
    assert!(
        repairs(&folder.answer(3, "repair p.dl --goals goal.txt --all"))
            .contains(&"-vote(\"a\", 2).".into())
    );
    assert_has(&folder.expect(0, "justify p.dl --goals goal.txt").out, "2 = count");
    folder.write("goal.txt", "won(\"b\")");
    let out = folder.expect(0, "repair p.dl --goals goal.txt --apply new.dl").out;
    assert_has(&out, "Added:\n  vote(\"b\", 2).");
    assert!(folder.read("new.dl").ends_with(">= 2.\nvote(\"b\", 2).\n"));
    folder.expect(0, "prove new.dl --goals goal.txt");
}

#[test]
fn an_undefined_goal_is_made_to_fail_or_to_hold() {
    let folder = Folder::with("p.dl", "move(a, b). move(b, a). win(X) :- move(X, Y), not win(Y).");
    folder.expect(0, "repair p.dl win(a) --apply fails.dl");
    folder.expect(1, "prove fails.dl win(a)");
    folder.expect(0, "repair p.dl win(a) --make hold --apply holds.dl");
    folder.expect(0, "prove holds.dl win(a)");
}

#[test]
fn a_repair_may_add_a_record_that_has_a_computed_field() {
    let program = ".type P = [a:number, b:symbol] .type Q = [p:P, c:symbol]
        .decl n, ok(x:number) .decl shut(q:Q) n(1). n(2). shut([[0, \"a\"], \"b\"]).
        ok(x) :- n(x), !shut([[x, to_string(x + 10)], cat(\"k\", to_string(x))]).";
    let out = Folder::with("p.dl", program).expect(0, "repair p.dl ok(2) --all").out;
    assert_has(&out, "add shut([[2, \"12\"], \"k2\"]).");
}
