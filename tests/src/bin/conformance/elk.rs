//! ELK's test inputs, with their expected taxonomies and entailments.

use std::collections::BTreeSet;
use std::path::Path;

use tempfile::TempDir;
use whycert_tests::sexpr::{self, Sexpr};

use crate::owl::classify;
use crate::{Result, Tally, Tool, expect, expect_items, files, read};

const THING: &str = "http://www.w3.org/2002/07/owl#Thing";
const NOTHING: &str = "http://www.w3.org/2002/07/owl#Nothing";

/// ELK's own reader takes `DisjointClasses(:A :B :A :A)` to make `A` empty. To OWL the list is a
/// set, and HermiT finds `A` satisfiable. This is the file, the line that is wrong, and the right one.
const REPEATED_MEMBER: [&str; 3] = [
    "DisjointSelf.taxonomy",
    "EquivalentClasses(owl:Nothing :A :C)",
    "EquivalentClasses(owl:Nothing :C)",
];

/// The pairs file is the closure of the expected taxonomy.
pub fn classification(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for (name, ontology) in files(folder, "owl")? {
        let expected = Taxonomy::read(&ontology.with_extension("taxonomy"))?;
        tally.record(&name, classified(tool, &ontology, &expected));
    }
    Ok(())
}

/// Every axiom of one file is entailed, and none of the other.
pub fn entailment(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for (extension, verdict) in [("entailed", "verified"), ("notentailed", "refuted")] {
        for (name, goals) in files(folder, extension)? {
            let run = tool.run("prove", &[&goals.with_extension("owl")], &[&"--goals", &goals]);
            tally.record(&format!("{name}.{extension}"), run.and_then(|it| it.expect_all(verdict)));
        }
    }
    Ok(())
}

/// The classification is right, and so is the verdict on each type and each equality.
pub fn realization(tool: &Tool, folder: &Path, tally: &mut Tally) -> Result<()> {
    for (name, ontology) in files(folder, "owl")? {
        let expected = Taxonomy::read(&ontology.with_extension("instancetaxonomy"))?;
        let mut goals = Vec::new();
        for a in &expected.individuals {
            let types =
                expected.classes.iter().map(|c| (format!("ClassAssertion(<{c}> <{a}>)"), c));
            let others = expected.individuals.iter().filter(|b| a < *b);
            let equalities = others.map(|b| (format!("SameIndividual(<{a}> <{b}>)"), b));
            goals.extend(types.chain(equalities).map(|(goal, sup)| (goal, expected.below(a, sup))));
        }
        let result = classified(tool, &ontology, &expected);
        tally.record(&name, result.and_then(|_| proved(tool, &ontology, &goals)));
    }
    Ok(())
}

fn classified(tool: &Tool, ontology: &Path, taxonomy: &Taxonomy) -> Result<()> {
    let (run, found) = classify(tool, ontology)?;
    let mut expected = Vec::new();
    for sub in &taxonomy.classes {
        let sups = taxonomy.classes.iter().filter(|sup| *sup != sub && taxonomy.below(sub, sup));
        if taxonomy.below(sub, NOTHING) {
            expected.push(format!("{sub}\t{NOTHING}"));
        } else {
            expected.extend(sups.map(|sup| format!("{sub}\t{sup}")));
        }
    }
    run.expect_status(&[i32::from(taxonomy.below(THING, NOTHING))])?;
    expect_items("the pairs", found, expected)?;
    // The pairs file leaves out owl:Thing.
    let everything = |class| (format!("SubClassOf(<{THING}> <{class}>)"), class);
    let goals =
        taxonomy.classes.iter().map(everything).map(|it| (it.0, taxonomy.below(THING, it.1)));
    proved(tool, ontology, &goals.collect::<Vec<_>>())
}

fn proved(tool: &Tool, ontology: &Path, goals: &[(String, bool)]) -> Result<()> {
    if goals.is_empty() {
        return Ok(());
    }
    let scratch = TempDir::new()?;
    let file = scratch.path().join("goals.txt");
    std::fs::write(&file, goals.iter().map(|goal| format!("{}\n", goal.0)).collect::<String>())?;
    let run = tool.run("prove", &[&ontology], &[&"--goals", &file])?;
    run.expect_status(&[0, 1])?;
    for ((goal, entailed), line) in goals.iter().zip(&run.lines) {
        expect(
            goal,
            line["verdict"].as_str(),
            Some(if *entailed { "verified" } else { "refuted" }),
        )?;
    }
    expect("the number of answers", run.lines.len(), goals.len())
}

/// An expected taxonomy, by IRIs. An individual is below its types and those that equal it.
#[derive(Default)]
struct Taxonomy {
    /// Without `owl:Thing` and `owl:Nothing`.
    classes: BTreeSet<String>,
    individuals: BTreeSet<String>,
    edges: Vec<(String, String)>,
}

impl Taxonomy {
    fn read(path: &Path) -> Result<Taxonomy> {
        let [file, wrong, right] = REPEATED_MEMBER;
        let text: Vec<String> = read(path)?
            .lines()
            .map(|it| if it == wrong && path.ends_with(file) { right } else { it })
            .filter(|it| !it.starts_with('#'))
            .map(|it| it.replace('=', " = "))
            .collect();
        let mut items =
            sexpr::parse(&text.join("\n")).ok_or("a taxonomy's brackets do not match")?;
        let ontology = items.pop().ok_or("a taxonomy is empty")?;
        let iri = |name: &Sexpr| {
            let expanded = items.iter().find_map(|prefix| {
                let [short, _, long] = prefix.arguments.as_slice() else { return None };
                Some(format!("{}{}", long.word, name.word.strip_prefix(&short.word)?))
            });
            expanded.unwrap_or(name.word.clone()).replace(['<', '>'], "")
        };
        let mut taxonomy = Taxonomy::default();
        for item in &ontology.arguments {
            let axiom = if item.word == "Declaration" { &item.arguments[0] } else { item };
            let names: Vec<String> = axiom.arguments.iter().map(iri).collect();
            let (classes, individuals) = match axiom.word.as_str() {
                "Class" | "SubClassOf" | "EquivalentClasses" => names.split_at(names.len()),
                "NamedIndividual" | "SameIndividual" => names.split_at(0),
                "ClassAssertion" => names.split_at(1),
                _ => continue,
            };
            taxonomy
                .classes
                .extend(classes.iter().filter(|it| *it != THING && *it != NOTHING).cloned());
            taxonomy.individuals.extend(individuals.iter().cloned());
            for pair in names.windows(2) {
                let (a, b) = (pair[0].clone(), pair[1].clone());
                taxonomy
                    .edges
                    .extend((axiom.word != "ClassAssertion").then(|| (a.clone(), b.clone())));
                taxonomy.edges.extend((axiom.word != "SubClassOf").then_some((b, a)));
            }
        }
        Ok(taxonomy)
    }

    fn below(&self, sub: &str, sup: &str) -> bool {
        let mut above = BTreeSet::from([sub, THING]);
        while let Some((_, next)) = self
            .edges
            .iter()
            .find(|(a, b)| above.contains(a.as_str()) && !above.contains(b.as_str()))
        {
            above.insert(next);
        }
        above.contains(sup) || above.contains(NOTHING)
    }
}
