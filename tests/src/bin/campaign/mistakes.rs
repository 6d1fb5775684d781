//! Makes wrong edits to a real ontology, and sees whether `debug` points at them.

use std::path::Path;
use std::process::ExitCode;

use fastrand::Rng;
use whycert_certs::AxiomId;
use whycert_engine::view::Taxonomy;
use whycert_engine::{DebugOptions, Reasoner, Settings, edits};
use whycert_syntax::Document;
use whycert_syntax::owl::{self, Notation, Op, TermId};

use crate::measure::Result;

/// A wrong name is one that the ontology has in another such place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// A class has another parent.
    Parent,
    /// A `some` has another property.
    Relation,
    /// A `some` has another filler.
    Filler,
    /// A class has one more parent.
    ExtraParent,
    /// An intersection has another named member.
    Genus,
    /// A property has another domain or range.
    DomainOrRange,
}

/// Without the earlier version, at least this share of the edits must be among three repairs.
const LEAST_SHARE: f64 = 0.8;
/// So many edits are tried for one that breaks a class.
const MOST_TRIES: usize = 200;

/// An axiom about a named class, the text of a part of it, and the name in that part to replace.
struct Site {
    axiom: AxiomId,
    part: String,
    name: TermId,
}

/// One edit for each seed, each to the ontology as it is given.
pub fn run(path: &Path, seeds: std::ops::Range<u64>, kinds: &[Kind]) -> Result<ExitCode> {
    let old = Document::load(path, None)?;
    let Document::Owl(ontology) = &old else { return Err("this is no ontology".into()) };
    let faults = |document: &Document| -> Result<_> {
        let checked = Reasoner::new(document, Settings::default()).classify()?;
        Ok(Taxonomy::of(&checked).map_or(0, |it| it.unsatisfiable().count()))
    };
    let (known, sites, order) = (faults(&old)?, sites(ontology), old.source_order());
    let (mut count, mut first_since, mut ranks) = (0, 0, [0; 4]);
    for seed in seeds {
        let (kind, mut rng) = (kinds[seed as usize % kinds.len()], Rng::with_seed(seed));
        let mut pick =
            || rng.choice(&sites[kind as usize]).ok_or("the ontology has nothing to edit");
        for _ in 0..MOST_TRIES {
            let (site, other) = (pick()?, pick()?);
            let new = edited(ontology, &order, site, other.name, kind)?;
            let reasoner = Reasoner::new(&new, Settings::default());
            let (recent, classified) = (edits(&new, &old), reasoner.classify()?);
            let broken = Taxonomy::of(&classified).map_or(0, |it| it.unsatisfiable().count());
            if broken <= known {
                continue;
            }
            let rank = |recent_axioms, repairs| -> Result<_> {
                let options = DebugOptions {
                    recent: recent_axioms,
                    explained: 0,
                    repairs,
                    keep: &[],
                    repair_time: None,
                };
                let found = reasoner.debug(&classified, options)?;
                let rank = found.repairs.iter().position(|it| it.contains(&recent[0]));
                Ok((rank, found.faults.repairs.sets))
            };
            let ((since, _), (blind, offered)) = (rank(Some(&recent), 1)?, rank(None, 3)?);
            count += 1;
            first_since += usize::from(since.is_some());
            ranks[blind.unwrap_or(3)] += 1;
            if since.is_none() || blind.is_none() {
                let (edit, broken) = (new.axiom_text(recent[0]), broken - known);
                let since = if since.is_none() { ", missed with the earlier version" } else { "" };
                println!("seed {seed}, {kind:?}, breaks {broken}{since}: {edit}");
                for (number, repair) in (1..).zip(offered) {
                    repair.iter().take(4).for_each(|it| println!("  repair {number}: {}", it.text));
                }
            }
            break;
        }
    }
    let [first, second, third, missed] = ranks;
    println!("{count} edits; with the earlier version, {first_since} are in the first repair");
    println!(
        "without it, {first} in the first, {second} the second, {third} the third, {missed} in none"
    );
    let is_good = first_since == count && (count - missed) as f64 >= LEAST_SHARE * count as f64;
    Ok(if count > 0 && is_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// For each kind of edit, the places where it can be made.
fn sites(ontology: &owl::Document) -> [Vec<Site>; 6] {
    let (terms, mut sites) = (ontology.terms(), <[Vec<Site>; 6]>::default());
    let is_class = |&term: &TermId| terms.op(term) == Op::Class;
    for axiom in ontology.source_order() {
        let whole = ontology.axiom_term(axiom);
        let is_about_class = matches!(terms.op(whole), Op::SubClassOf | Op::EquivalentClasses)
            && terms.args(whole).first().is_some_and(is_class);
        let is_bound =
            matches!(terms.op(whole), Op::ObjectPropertyDomain | Op::ObjectPropertyRange);
        let mut waiting = Vec::from_iter((is_about_class || is_bound).then_some(whole));
        while let Some(term) = waiting.pop() {
            let mut add = |kind: Kind, name| {
                sites[kind as usize].push(Site {
                    axiom,
                    part: ontology.term_text(term, Notation::Canonical),
                    name,
                });
            };
            match (terms.op(term), terms.args(term)) {
                (_, &[_, class]) if is_bound && is_class(&class) => add(Kind::DomainOrRange, class),
                _ if is_bound => {}
                (Op::SubClassOf, &[_, parent]) if is_class(&parent) => {
                    add(Kind::Parent, parent);
                    add(Kind::ExtraParent, parent);
                }
                (Op::ObjectSomeValuesFrom, &[property, filler]) if is_class(&filler) => {
                    add(Kind::Relation, property);
                    add(Kind::Filler, filler);
                }
                (Op::ObjectIntersectionOf, members) => {
                    members.iter().filter(|it| is_class(it)).for_each(|&it| add(Kind::Genus, it));
                    waiting.extend(members);
                }
                (_, args) => waiting.extend(args),
            }
        }
    }
    sites
}

/// The edited axiom keeps its place in the file, so that its position gives nothing away.
fn edited(
    ontology: &owl::Document,
    order: &[AxiomId],
    site: &Site,
    name: TermId,
    kind: Kind,
) -> Result<Document> {
    let [right, wrong] = [site.name, name].map(|it| ontology.term_text(it, Notation::Canonical));
    let mut text = String::from("Ontology(\n");
    for &axiom in order {
        let mut line = ontology.axiom_in(axiom, Notation::Canonical);
        if axiom == site.axiom {
            text.extend((kind == Kind::ExtraParent).then(|| format!("{line}\n")));
            line = line.replacen(&site.part, &site.part.replacen(&right, &wrong, 1), 1);
        }
        text.extend([&line, "\n"]);
    }
    Ok(Document::parse(&(text + ")"), Path::new("edited.ofn"))?)
}
