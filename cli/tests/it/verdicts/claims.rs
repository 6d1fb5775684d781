//! What the gate, the checker and an audit accept and print.

use serde_json::json;

use crate::{Folder, assert_has};

fn claim(folder: &Folder, file: &str, claims: &str) {
    folder.write("whycert.toml", &format!("[[theory]]\nfile = '{file}'\n{claims}"));
}

const DEAD_PROPERTY: &str = "DisjointClasses(:Stuff :Happening)
    ObjectPropertyDomain(:follows :Happening) ObjectPropertyDomain(:growsFrom :Stuff)
    SubObjectPropertyOf(:ripensFrom :follows) SubObjectPropertyOf(:ripensFrom :growsFrom)";

#[test]
fn dead_property() {
    for axioms in [
        DEAD_PROPERTY,
        "ObjectPropertyRange(:ripensFrom :A) ObjectPropertyRange(:ripensFrom :B) DisjointClasses(:A :B)",
        "SubObjectPropertyOf(:ripensFrom owl:bottomObjectProperty)",
        "DataPropertyRange(:ripensFrom xsd:integer) DataPropertyRange(:ripensFrom xsd:string)",
        "DataPropertyDomain(:ripensFrom owl:Nothing) SubClassOf(:A ObjectUnionOf(:B :C))",
    ] {
        let folder = Folder::with_axioms(axioms);
        claim(&folder, "o.ofn", "coherent = true");
        let answer = folder.answer(1, "gate");
        assert_eq!(answer["message"], "1 unsatisfiable property: ripensFrom");
        assert_ne!(answer["axioms"], json!([]));
        let answer = folder.answer(1, "debug o.ofn --cert d.cert");
        assert_eq!(answer["unsatisfiable_properties"], json!(["http://e/ripensFrom"]));
        assert_eq!(answer["repairs"][0].as_array().unwrap().len(), 1);
        folder.expect(0, "check o.ofn d.cert");
        claim(&folder, "o.ofn", "coherent = true\nstore = 's'");
        folder.expect(1, "gate --update");
        assert_eq!(folder.answer(1, "gate --check-only")["verdict"], "refuted");
    }
}

#[test]
fn a_repair_of_the_classes_also_repairs_the_properties() {
    for faulty in ["SubClassOf(:A owl:Nothing)", "ClassAssertion(owl:Nothing :a)"] {
        let folder = Folder::with_axioms(&format!("{DEAD_PROPERTY} {faulty}"));
        let answer = folder.answer(1, "debug o.ofn --apply new.ofn");
        assert_eq!(answer["repairs"][0].as_array().unwrap().len(), 2);
        folder.expect(0, "debug new.ofn");
    }
}

#[test]
fn a_store_that_shows_only_the_classes_asks_for_an_update() {
    let folder = Folder::with_axioms("SubClassOf(:A :B) ObjectPropertyDomain(:r :A)");
    claim(&folder, "o.ofn", "coherent = true\nstore = '.'");
    folder.expect(0, "classify o.ofn --cert o.ofn.classification.cert");
    for line in ["gate", "gate --check-only"] {
        let answer = folder.answer(1, line);
        assert_has(answer["message"].as_str().unwrap(), "properties");
        assert_has(answer["message"].as_str().unwrap(), "--update");
    }
    assert_has(&folder.expect(0, "gate --update").out, "proved now");
    assert_has(&folder.expect(0, "gate --update").out, "still stands");
    folder.expect(0, "gate --check-only");
}

#[test]
fn an_ontology_with_nothing_in_it_is_not_called_coherent() {
    let folder = Folder::with_axioms("");
    for key in ["coherent", "consistent", "no-unasserted-equivalences"] {
        claim(&folder, "o.ofn", &format!("{key} = true"));
        assert_has(&folder.expect(2, "gate").err, "nothing to check");
    }
    claim(&folder, "o.ttl", "consistent = true");
    for (class, status) in [("<urn:Report>", 2), ("<http://www.w3.org/2002/07/owl#Nothing>", 1)] {
        folder.write("o.ttl", &format!("[] a {class} ; <urn:conforms> false ."));
        folder.expect(status, "gate");
    }
}

#[test]
fn misspelt_constant() {
    let program = "role(mallory, admin). role(ann, guest). may(X, delete) :- role(X, admin).
        label(mallory, \"mallory\"). id(1042). banned(X) :- id(X), X > 2000.
        next(Y) :- id(X), Y = X + 1. ok(X) :- role(X, _), X != mallori.";
    let folder = Folder::with("p.dl", program);
    for (claims, fault) in [
        ("not-entails = ['may(malory, delete)']", "never names malory (did you mean mallory?)"),
        ("not-entails = ['may(\"mallory\", delete)']", "\"mallory\" is a string"),
        ("not-entails = ['may(\"ann\", delete)']", "never holds one (did you mean ann?)"),
        ("not-entails = ['may(\"ann\", delete)']\nnew-constants = ['ann']", "is a string"),
        ("not-entails = ['next(\"mallory\")']", "is a string"),
        ("not-entails = ['may(delete, mallory)']", "only with the values of argument 2"),
        ("empty = ['may(_, mallory)']", "only with the values of argument 1"),
        ("not-entails = ['may(mallori, delete)']", "only in a condition (did you mean mallory?)"),
        ("not-entails = ['banned(1043)']", "never names 1043"),
        ("not-entails = ['may(1042, delete)']", "1042 is a number"),
        ("empty = ['may(malory, _)']", "never names malory"),
        ("empty = ['may(malory, delete)']", "never names malory"),
        ("empty = ['may(malory, _)']\nnew-constants = ['eve']", "never names malory"),
    ] {
        claim(&folder, "p.dl", claims);
        assert_has(&folder.expect(2, "gate").err, fault);
    }
    let claims = "not-entails = ['may(ann, delete)', 'may(eve, delete)', 'next(7)', 'banned(1042)']
        empty = ['may(eve, _)']\nnew-constants = ['eve']";
    claim(&folder, "p.dl", claims);
    folder.expect(0, "gate");

    folder.expect(0, "model p.dl --cert m.cert");
    let check = "check p.dl m.cert --not-entails may(eve,delete)";
    assert_has(&folder.expect(2, check).err, "--new-constant");
    folder.expect(0, &format!("{check} --new-constant eve"));
}

#[test]
fn an_ordinary_denial_needs_no_excuse() {
    let program = "guest(cat). role(ann, editor). grants(editor, edit). node(z).
        may(X, A) :- role(X, R), grants(R, A). root(X) :- role(X, admin).
        edge(a, b). edge(b, c). path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z).";
    let folder = Folder::with("p.dl", program);
    let claims = "not-entails = ['may(cat, edit)', 'path(c, a)', 'path(a, z)', 'edge(b, a)']
        empty = ['role(_, admin)', 'root(ann)']";
    claim(&folder, "p.dl", claims);
    folder.expect(0, "gate");
}

#[test]
fn a_verdict_says_how_its_program_was_read() {
    let program = ".decl banned(x: symbol) .decl s(x: symbol) .decl ok(x: symbol)
        s(\"m\"). ok(x) :- s(x), !banned(x).";
    let folder = Folder::with("p.dl", program);
    let out = folder.expect(0, "model p.dl --cert c.cert").out;
    assert_has(out.lines().next().unwrap(), "(despite a warning about the input)");
    let answer = folder.answer(0, "check p.dl c.cert");
    assert_eq!((&answer["doubted_input"], &answer["lenient"]), (&json!(true), &json!(null)));
    claim(&folder, "p.dl", "entails = ['ok(\"m\")']\nlenient = true\noverflow = 'wrap'");
    let answer = folder.answer(0, "gate --junit j.xml");
    assert_eq!((&answer["lenient"], &answer["overflow_wraps"]), (&json!(true), &json!(true)));
    assert_has(&folder.read("j.xml"), "read leniently; with integers that wrap");
}

#[test]
fn a_misspelt_literal_fails_a_negative_claim_about_an_ontology() {
    let folder = Folder::with_axioms("DataPropertyAssertion(:role :mallory \"admin\")");
    claim(&folder, "o.ofn", "not-entails = ['mallory role \"admn\"']");
    assert_has(&folder.expect(2, "gate").err, "never names \"admn\"");
    claim(&folder, "o.ofn", "not-entails = ['mallory role \"guest\"']\nnew-constants = ['guest']");
    folder.expect(0, "gate");
}

#[test]
fn punned_goal() {
    let ontology = "Prefix(:=<http://x/>) Ontology(
        SubClassOf(:Aspirin ObjectSomeValuesFrom(:causes :Bleeding))
        SubObjectPropertyOf(:causes :affects) EquivalentClasses(:Aspirin :ASA))";
    let folder = Folder::with("o.ofn", ontology);
    folder.write("cert.json", r#"{"whycert":1,"certificate":{"theory":"902579bdd4ebc436759d14ea16649bdd96639b90414121bc4dbd9dacd95182d6","goals":["SubClassOf(<http://x/Aspirin> DataSomeValuesFrom(<http://x/causes> <http://x/Bleeding>))","SubDataPropertyOf(<http://x/causes> <http://x/affects>)","DatatypeDefinition(<http://x/Aspirin> <http://x/ASA>)","SubClassOf(<http://x/Aspirin> ObjectMinCardinality(1 <http://x/causes> <http://www.w3.org/2000/01/rdf-schema#Literal>))"],"claims":[{"not-entailed":{"goal":0,"model":0}},{"not-entailed":{"goal":1,"model":0}},{"not-entailed":{"goal":2,"model":0}},{"not-entailed":{"goal":3,"model":0}}],"evidence":{"el":{"concepts":[],"steps":[],"models":[{"objects":5,"names":[[],[],[],[3,4],[5],[9],[12],[13]],"edges":[[[2,5]],[[4,6]],[[4,7]],[[1,4]],[]]}]}}}}"#);
    assert_eq!(
        folder.expect(0, "check o.ofn cert.json").out,
        "verified: SubClassOf(:Aspirin DataSomeValuesFrom(:causes :Bleeding)) is not entailed
verified: SubDataPropertyOf(:causes :affects) is not entailed
verified: DatatypeDefinition(:Aspirin :ASA) is not entailed
verified: SubClassOf(:Aspirin ObjectMinCardinality(1 :causes rdfs:Literal)) is not entailed\n"
    );
}

#[test]
fn invisible_character() {
    let folder = Folder::with("p.dl", ".decl may(u:symbol, a:symbol)\nmay(\"ann\", \"delete\").\n");
    let certificate = r#"{"whycert":1,"certificate":{"theory":"49d49173e0a8eb22c107e7e843f08df8d103110c89571ba4b0ccd83eef84431a","goals":["may(\"annHIDDEN\", \"delete\")"],"claims":[{"not-entailed":{"goal":0,"model":0}}],"evidence":{"datalog":{"constants":[],"model":null,"steps":[],"premises":[],"bindings":[]}}}}"#;
    // The last is a Cyrillic letter that looks like a Latin one.
    for hidden in ['\u{fe0f}', '\u{ad}', '\u{a0}', '\u{3164}', '\u{2800}', '\u{e0061}', '\u{430}'] {
        folder.write("c.json", &certificate.replace("HIDDEN", &hidden.to_string()));
        let spelled = format!("\"ann{}\"", hidden.escape_unicode());
        assert_has(&folder.expect(0, "check p.dl c.json").out, &spelled);
        assert_has(folder.answer(0, "check p.dl c.json")["claim"].as_str().unwrap(), &spelled);
    }
}

#[test]
fn an_invisible_character_in_an_ontology_is_spelled_out_and_reads_back() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A :B) SubClassOf(<http://e/A\u{3164}> :C)
         AnnotationAssertion(rdfs:label :C \"B\u{fe0f}\")",
    );
    let goal = "<http://e/A\\u{3164}> SubClassOf 'B\\u{fe0f} (C)'";
    let answer = folder.answer(0, &format!("prove o.ofn \"{goal}\" --cert c.cert"));
    assert_eq!(answer["finding"], format!("{goal} is entailed"));
    assert_has(&folder.expect(0, "check o.ofn c.cert").out, goal);
}

#[test]
fn a_line_that_was_not_read_may_not_hide_a_claim() {
    let folder = Folder::new();
    for (theory, step, claims) in [
        ("academic.dl", "researcher(erin)", ["Erin is a professor.", "## Step 2: Zed is human"]),
        ("academic.dl", "researcher(erin)", ["Therefore zed flies", "Nobody teaches."]),
        ("academic.ofn", "Dean ⊑ Professor", ["All students are deans.", "# It is inconsistent"]),
    ] {
        let line = format!("audit {theory} s.txt");
        folder.write("s.txt", &format!("# Why {step}\nHere is my proof:\n{step}\n% {}", claims[0]));
        folder.expect(0, &line);
        for claim in claims {
            folder.write("s.txt", &format!("{step}\n{claim}"));
            assert_eq!(folder.answer(3, &line)["reason"], "not-audited", "{claim}");
            let allowed = folder.expect(0, &format!("{line} --allow-skipped"));
            assert_has(allowed.out.lines().next().unwrap(), "not everything on line 2 was audited");
        }
    }
}

#[test]
fn the_rest_of_a_line_may_not_hide_a_claim() {
    let folder = Folder::new();
    for (status, theory, line) in [
        (0, "dl", "student(erin): Erin is a student, as the program says"),
        (0, "dl", "student(erin)\nresearcher(erin) from 1, as student(X) implies researcher(X)"),
        (0, "ofn", "Dean ⊑ Researcher from Dean ⊑ Professor by CR1. Deans are researchers"),
        (1, "dl", "student(erin), and so erin is a professor"),
        (3, "dl", "student(erin) and student(Zed)"),
        (3, "dl", "student(erin), therefore professor[erin]"),
        (3, "dl", "It is wrong that student(erin)"),
        (3, "dl", "Goal: professor(X)\nstudent(erin)"),
        (0, "dl", "- student(erin), as 30 >= 18!\nresearcher(erin) - from 1"),
        (3, "dl", "student(erin), as 10 >= 18"),
        (3, "dl", "P ⊭ student(erin)"),
        (3, "dl", "student(erin) ∉ M"),
        (3, "dl", "-student(erin)"),
        (3, "dl", "student(erin), student(Zed), student(Kim)"),
        (3, "ofn", "!(Dean ⊑ Professor)"),
        (3, "ofn", "~ Dean ⊑ Professor"),
        (3, "ofn", "Dean ⊑ Professor \\cap \\bot"),
        (3, "ofn", "Dean SubClassOf Professor, Fish"),
        (3, "ofn", "Dean ⊑ Professor & Fish"),
        (3, "ofn", "Student ∪ Dean ⊑ Professor"),
        (3, "ofn", "¬(Dean ⊑ Professor)"),
    ] {
        folder.write("s.txt", line);
        folder.expect(status, &format!("audit academic.{theory} s.txt"));
    }
}

#[test]
fn nothing_in_a_set_of_axioms_is_passed_over() {
    let folder = Folder::new();
    let line = "audit academic.ofn set.txt --from repair --goal \"Dean SubClassOf Researcher\"";
    for (status, set) in [
        (0, "Repair 1:\n[8] Dean SubClassOf Professor  (academic.ofn:10)\n#9"),
        (0, "9\nRemove Dean ⊑ Professor."),
        (1, "8 9\n#12"),
        (2, "8 9\nRemove axiom 12:"),
        (2, "9\nKeep Dean ⊑ Professor"),
        (2, "9\nRemove axiom 12 and Dean ⊑ Professor"),
        (2, "9\nDean ⊑ Professor ∩ Student"),
        (1, "9\nDean SubClassOf Professor AND Student"),
    ] {
        folder.write("set.txt", set);
        assert_eq!(folder.run(line).status, status, "{set}");
    }
}

#[test]
fn a_true_step_may_not_give_a_false_reason() {
    let folder = Folder::new();
    for (theory, step) in [
        ("academic.dl", "not professor(erin) because professor(dave)"),
        ("academic.dl", "not professor(erin) because not student(erin)"),
        ("academic.ofn", "Dean ⊑ Professor by axiom 8 from Student ⊑ Dean"),
    ] {
        folder.write("s.txt", step);
        let answer = folder.answer(1, &format!("audit {theory} s.txt --allow-gaps"));
        assert_eq!(answer["reason"], "invented-premise", "{step}");
    }
    folder.write("s.txt", "not student(erinn)");
    assert_has(&folder.expect(2, "audit academic.dl s.txt").err, "never names erinn");
    folder.expect(0, "audit academic.dl s.txt --new-constant erinn");
}

#[test]
fn an_audit_of_nothing_is_not_verified() {
    let folder = Folder::with_axioms("Declaration(Class(:A)) ObjectPropertyDomain(:r :A)");
    folder.write("t.ofn", &crate::ontology(""));
    folder.write("p.dl", "e(a, b). loop(X) :- e(X, X).");
    folder.write("loop.csv", "");
    for line in ["audit o.ofn t.ofn", "audit p.dl loop.csv"] {
        assert_eq!(folder.answer(3, line)["reason"], "nothing-audited");
        folder.expect(0, &format!("{line} --allow-empty"));
    }

    folder.write("set.txt", "\n");
    folder.expect(2, "audit academic.dl set.txt --from repair --goal person(erinn)");
    folder.write("set.txt", "student(erin).");
    let repair = "audit academic.dl set.txt --from repair --goal student(erin)";
    folder.expect(0, repair);
    folder.expect(2, &format!("{repair} --goal person(bobb)"));
}

#[test]
fn a_table_that_is_named_after_no_relation_is_not_passed_over() {
    let folder = Folder::new();
    folder.expect(0, "model academic.dl -D out");
    folder.write("out/README.txt", "Notes");
    folder.expect(0, "audit academic.dl out");
    std::fs::create_dir(folder.path("out/more")).unwrap();
    folder.write("out/more/person.csv", "zed\n");
    folder.expect(3, "audit academic.dl out");
    std::fs::remove_dir_all(folder.path("out/more")).unwrap();
    folder.write("out/Person.csv", "zed\n");
    assert_eq!(folder.answer(3, "audit academic.dl out")["reason"], "not-audited");
    folder.expect(0, "audit academic.dl out --allow-skipped");
}

#[test]
fn a_table_deep_in_subfolders_is_not_passed_over() {
    let folder = Folder::new();
    folder.expect(0, "model academic.dl -D out");
    std::fs::create_dir_all(folder.path("out/a/b/c")).unwrap();
    folder.write("out/a/b/c/person.csv", "zed\n");
    assert_eq!(folder.answer(3, "audit academic.dl out")["reason"], "not-audited");
}

#[test]
fn several_sets_are_not_merged() {
    let folder = Folder::with_axioms("SubClassOf(:A :B) SubClassOf(:B :C)");
    let line = "audit o.ofn s.txt --from justification --goal \"A SubClassOf C\"";
    for sets in [
        "Justification 1:\nA ⊑ B\nJustification 2:\nB ⊑ C",
        "# Justification 1\nA ⊑ B\n# Justification 2\nB ⊑ C",
        "J1: A ⊑ B\nJ2: B ⊑ C",
        "1. A ⊑ B\n1. B ⊑ C",
        "```\n1\n```\n```\n2\n```",
        "{1}, {2}",
        "{1}\n{2}",
        "[[1],[2]]",
    ] {
        folder.write("s.txt", sets);
        assert_has(&folder.expect(2, line).err, "a second set");
    }
    for set in ["Justification 1:\n1. A ⊑ B\n\n2. B ⊑ C", "{1, 2}", "[[1, 2]]", "```\n1\n2\n```"]
    {
        folder.write("s.txt", set);
        folder.expect(0, line);
    }
    folder.write("p.dl", "a. b. g :- a. g :- b.");
    folder.write("s.txt", "Fact: a.\nRule: g :- a.");
    folder.expect(0, "audit p.dl s.txt --from justification --goal g");
    folder.write("s.txt", "Repair 1:\na.\nRepair 2:\nb.");
    assert_has(&folder.expect(2, "audit p.dl s.txt --from repair --goal g").err, "a second set");
}

#[test]
fn a_conclusion_or_denial_in_other_words_is_not_dropped() {
    let folder = Folder::with_axioms("SubClassOf(:Cat :Mammal)");
    folder.write("p.dl", "age(bob, 30). adult(X) :- age(X, N), N >= 18.");
    for (status, theory, step) in [
        (3, "o.ofn", "Cat ⊑ Mammal => Mammal = Cat"),
        (3, "o.ofn", "Cat ⊑ Mammal => Mammal < Cat"),
        (3, "o.ofn", "Cat ⊑ Mammal, so Mammal subclass of Cat"),
        (3, "o.ofn", "Cat ⊑ Mammal → Fish"),
        (2, "o.ofn", "Fish OR Cat ⊑ Mammal"),
        (3, "o.ofn", "Cat ⊑ Mammal, GO:0001"),
        (3, "o.ofn", "O |/= Cat ⊑ Mammal"),
        (0, "o.ofn", "Cat ⊑ Mammal, so we are done"),
        (3, "p.dl", "adult(bob)? No."),
        (3, "p.dl", "adult(bob): no"),
        (1, "p.dl", "adult(bob) fails"),
        (3, "p.dl", "adult(bob) is undefined"),
        (3, "p.dl", "adult(bob)\nAnswer: False"),
        (0, "p.dl", "adult(bob) from age(bob,30), 30 - 18 > 0"),
        (0, "p.dl", "adult(bob) from age(bob,30), 40 - 5 * 2 = 30"),
        (3, "p.dl", "adult(bob) from age(bob,30), 10 - 18 > 0"),
    ] {
        folder.write("s.txt", &format!("1. {step}"));
        assert_eq!(folder.run(&format!("audit {theory} s.txt")).status, status, "{step}");
    }
}

#[test]
fn an_inconsistency_meets_no_claim() {
    let folder = Folder::with_axioms(
        "SubClassOf(:A :B) DisjointClasses(:A :B) ClassAssertion(:A :a) Declaration(Class(:C))",
    );
    claim(&folder, "o.ofn", "entails = ['B SubClassOf C']");
    assert_eq!(folder.answer(3, "gate")["reason"], "inconsistent");
    claim(&folder, "o.ofn", "entails = ['B SubClassOf C']\nstore = 's'");
    folder.expect(3, "gate --update");
    assert_eq!(folder.answer(3, "gate --check-only")["reason"], "inconsistent");
    claim(&folder, "o.ofn", "entails = ['owl:Thing SubClassOf owl:Nothing']");
    folder.expect(0, "gate");
}

#[test]
fn a_union_or_an_inverse_hides_no_fault() {
    for axioms in [
        "SubClassOf(:A ObjectUnionOf(:B :C)) DisjointClasses(:A :B) DisjointClasses(:A :C)",
        "SubClassOf(:A ObjectSomeValuesFrom(:r :B)) DisjointClasses(:A :C)
         SubClassOf(:B ObjectAllValuesFrom(ObjectInverseOf(:r) :C))",
    ] {
        let folder = Folder::with_axioms(axioms);
        claim(&folder, "o.ofn", "coherent = true");
        assert!([1, 3].contains(&folder.run("gate").status), "{axioms}");
        folder.write("s.txt", "B ⊑ A");
        assert!([1, 3].contains(&folder.run("audit o.ofn s.txt").status), "{axioms}");
    }
}

#[test]
fn a_misspelt_constant_in_a_comparison_meets_no_denial() {
    let folder = Folder::with_axioms("");
    for (constant, status) in [("admn", 2), ("admin", 1)] {
        let rule = format!("may(X) :- role(X, R), R = {constant}.");
        folder.write("p.dl", &format!("role(ann, admin). role(bob, guest). {rule}"));
        claim(&folder, "p.dl", "not-entails = ['may(ann)']");
        folder.expect(status, "gate");
    }
}

#[test]
fn large_integers_that_round_alike_are_no_lookalikes() {
    let text = r#"DataPropertyAssertion(:id :a "9007199254740992"^^xsd:integer)
        DataPropertyAssertion(:id :b "9007199254740993"^^xsd:integer)"#;
    let folder = Folder::with("o.ofn", &crate::ontology(text));
    let manifest = "[[theory]]\nfile = 'o.ofn'\nnot-entails = ['a id 9007199254740993']\n";
    folder.write("whycert.toml", manifest);
    folder.expect(0, "gate");
}

#[test]
fn a_negative_claim_about_a_lookalike_fails() {
    let ages = crate::ontology(
        r#"DataPropertyAssertion(:age :a "50"^^xsd:double) DataPropertyAssertion(:size :a "50"^^xsd:integer)"#,
    );
    let merged = "ontology: t\n[Term]\nid: X:2\n[Term]\nid: X:1\nalt_id: X:9\nis_a: X:2\n";
    for (name, text, goal, cause, excuse) in [
        ("o.ofn", &*ages, "a age 50", "50 is not the value in", Some("50")),
        ("o.ofn", &*ages, "a size \"50\"^^xsd:double", "is not the value in", None),
        ("o.obo", merged, "X:9 SubClassOf X:2", "is an alt_id of X:1", Some("X_9")),
        ("p.rls", "a(5.0). n(?x * 2) :- a(?x).", "n(10)", "its column never holds one", None),
    ] {
        let folder = Folder::with(name, text);
        let manifest = format!("[[theory]]\nfile = '{name}'\nnot-entails = ['{goal}']\n");
        folder.write("whycert.toml", &manifest);
        assert_has(&folder.expect(2, "gate").err, cause);
        if let Some(excuse) = excuse {
            folder.write("whycert.toml", &format!("{manifest}new-constants = ['{excuse}']"));
            folder.expect(0, "gate");
        }
    }
}
