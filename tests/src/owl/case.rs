//! An ontology with the goals that are asked of it.

use super::restrictions::is_owl_dl;
use super::{Axiom, Expr, Feature, Generator, Ontology, Term, entails, keys, parse_axioms};

/// A range that reaches a successor through a chain, which OWL 2 EL forbids once the range of the
/// last link is deleted. `A ⊑ B` has one justification through each range.
const RANGE_OF_CHAIN: &str = "
    SubClassOf(:A ObjectSomeValuesFrom(:r ObjectSomeValuesFrom(:s :C)))
    SubObjectPropertyOf(ObjectPropertyChain(:r :s) :t)
    ObjectPropertyRange(:t :D)
    ObjectPropertyRange(:s :D)
    SubClassOf(ObjectSomeValuesFrom(:t :D) :B)";

/// `a` is a `C` only if `A` is not empty, so `A ⊑ B` follows and `D ⊑ B` does not.
const NOMINAL_IF_NOT_EMPTY: &str = "
    SubClassOf(:A ObjectSomeValuesFrom(:r ObjectIntersectionOf(:C ObjectOneOf(:a))))
    SubClassOf(:A :D)
    SubClassOf(:D ObjectHasValue(:s :a))
    SubClassOf(ObjectSomeValuesFrom(:s :C) :B)
    ObjectPropertyRange(:r :C)
    SubClassOf(:A ObjectHasValue(:r :a))";

/// An ontology and goals about it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The theory.
    pub ontology: Ontology,
    /// What is asked.
    pub goals: Vec<Axiom>,
    /// Whether the ontology may leave the supported language.
    pub outside_el: bool,
}

impl Case {
    /// Up to a dozen axioms. The goals are inconsistency and axioms of any kind.
    pub fn random(seed: u64) -> Case {
        Case::of(Generator::new(seed), seed)
    }

    /// As [`Case::random`], with the features that make models hard to build.
    pub fn with_chains(seed: u64) -> Case {
        use Feature::*;
        let third =
            [Nominals, Nominals, Loops, Hierarchy, Assertions, BuiltIns][(seed % 6) as usize];
        Case::of(Generator::with_features(seed, &[Chains, Ranges, third]), seed)
    }

    fn of(mut generator: Generator, seed: u64) -> Case {
        let ontology = generator.ontology(4 + (seed % 9) as usize);
        let inconsistent = Axiom::Sub(Expr::Thing, Expr::Nothing);
        let goals = [inconsistent].into_iter().chain((0..8).map(|_| generator.goal())).collect();
        Case { ontology, goals, outside_el: generator.uses(Feature::OutsideEl) }
    }

    /// As [`Case::random`], within OWL 2 DL, and asking for every named superclass and type too.
    pub fn for_hermit(seed: u64) -> Case {
        let mut case = first_in_owl_dl(seed, |seed| Some(Case::random(seed)));
        case.goals.extend(named_goals(&case.ontology));
        case
    }

    /// Few enough axioms to try every subset, with up to two goals that several of them entail.
    pub fn to_explain(mut generator: Generator, size: usize) -> Option<Case> {
        let ontology = generator.ontology(size);
        let axioms: Vec<&Axiom> = ontology.axioms.iter().collect();
        let candidates = named_goals(&ontology).into_iter().chain((0..6).map(|_| generator.goal()));
        let mut goals: Vec<Axiom> = candidates
            .filter(|goal| entails(&axioms, goal) == Some(true))
            .filter(|goal| axioms.iter().all(|axiom| entails(&[axiom], goal) == Some(false)))
            .collect();
        goals.reverse();
        goals.dedup();
        goals.truncate(2);
        let outside_el = generator.uses(Feature::OutsideEl);
        (!goals.is_empty()).then_some(Case { ontology, goals, outside_el })
    }

    /// The two cases above, then ontologies to explain that have the features of one of them.
    pub fn corner_case(seed: u64) -> Case {
        use Feature::*;
        let features: &[Feature] = match seed {
            0 => return Case::parse(RANGE_OF_CHAIN, "SubClassOf(:A :B)"),
            1 => return Case::parse(NOMINAL_IF_NOT_EMPTY, "SubClassOf(:A :B) SubClassOf(:D :B)"),
            _ if seed.is_multiple_of(2) => &[Chains, Chains, Ranges],
            _ => &[Nominals],
        };
        first_in_owl_dl(seed, |seed| Case::to_explain(Generator::with_features(seed, features), 6))
    }

    /// A key whose premises are inferred through nominals, existentials and other keys.
    pub fn keyed(seed: u64) -> Case {
        first_in_owl_dl(seed, keys::attempt)
    }

    /// Why whycert may leave something about it undecided, if it may.
    pub fn known_incompleteness(&self) -> Option<&'static str> {
        let axioms = || self.ontology.axioms.iter();
        let is_chain = |it: &Axiom| matches!(it, Axiom::SubRole(chain, _) if chain.len() > 1);
        if self.outside_el {
            Some("perhaps beyond the profile")
        } else if !is_owl_dl(&self.ontology.axioms, &self.goals) {
            Some("outside OWL 2 DL")
        } else if axioms().any(is_chain) && axioms().any(|it| matches!(it, Axiom::Range(..))) {
            Some("ranges and chains")
        } else {
            None
        }
    }

    /// Axioms and goals in functional syntax, over the classes `:A` to `:J` and `:a` to `:e`.
    pub fn parse(axioms: &str, goals: &str) -> Case {
        let [axioms, goals] = [axioms, goals].map(|it| parse_axioms(it).expect("axioms alone"));
        Case {
            ontology: Ontology { classes: 10, individuals: 5, axioms },
            goals,
            outside_el: false,
        }
    }
}

fn first_in_owl_dl(seed: u64, make: impl Fn(u64) -> Option<Case>) -> Case {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut cases = std::iter::repeat_with(|| make(rng.u64(..))).flatten();
    cases.find(|case| is_owl_dl(&case.ontology.axioms, &case.goals)).expect("the seeds never end")
}

/// Each subsumption between class names, and each named type of an individual.
fn named_goals(ontology: &Ontology) -> Vec<Axiom> {
    let classes = || (0..ontology.classes).map(Expr::Class);
    let subsumptions = classes().flat_map(|sub| {
        let others = classes().chain([Expr::Nothing]).filter(|sup| *sup != sub);
        others.map(|sup| Axiom::Sub(sub.clone(), sup)).collect::<Vec<_>>()
    });
    let types = (0..ontology.individuals)
        .flat_map(|it| classes().map(move |class| Axiom::Member(class, Term::Named(it))));
    subsumptions.chain(types).collect()
}
