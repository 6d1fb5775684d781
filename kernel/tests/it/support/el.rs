//! Ontologies in prefix notation.
//!
//! Concepts: `top`, `bot`, `lit`; classes `A`; individuals `a`; anonymous `_x`; values `1`; the
//! datatypes `int` and `text`; the stand-in `?`; `and C D`, `some r C`, `only r C`, `self r`.
//! Roles: `r`, `s`, `t`, `u`, and the data roles `d`, `e`. Parts: `C < D`, `disjoint C D …`,
//! `role r s`, `chain r s t`, `range r C`, `universal r`, `functional d`, `key C r …`.

use std::iter::Peekable;
use std::str::SplitWhitespace;

use whycert_certs::el::{
    self, Axiom, Concept, ConceptId, Core, Goal, Model, Part, RoleId, Sort, Step,
};
use whycert_certs::{AxiomId, Claim, Evidence, Questions, Theory};

use super::{Case, Verdict, intern};

/// The ontology's table is padded to this size, so that the evidence's ids are known in advance.
const OWN_CONCEPTS: usize = 100;

type Words<'a> = Peekable<SplitWhitespace<'a>>;

#[derive(Clone)]
pub struct Ontology {
    /// Each concept with its name, if it has one.
    concepts: Vec<(Concept, String)>,
    pub parts: Vec<(Part, Option<AxiomId>)>,
    pub axioms: Vec<Axiom>,
    pub goals: Vec<Goal>,
    pub evidence: el::Evidence,
}

pub fn role(name: &str) -> RoleId {
    RoleId::from_index("rstude".find(name).expect("a role"))
}

impl Ontology {
    /// Axioms are separated by `;`. One in parentheses is background.
    pub fn new(axioms: &str) -> Ontology {
        let (parts, goals, evidence) = Default::default();
        let mut ontology = Ontology { concepts: vec![], parts, axioms: vec![], goals, evidence };
        ["top", "bot", "lit"].iter().for_each(|name| _ = ontology.concept(name));
        axioms.split_terminator(';').for_each(|axiom| _ = ontology.part(axiom.trim()));
        ontology
    }

    /// Adds a goal, whose inclusions are separated by `,`.
    pub fn asking(mut self, text: &str) -> Ontology {
        let inclusions = text.split_terminator(',').map(|it| self.inclusion(it)).collect();
        self.goals.push(Goal { text: text.into(), inclusions, exact: true });
        self
    }

    pub fn inclusion(&mut self, text: &str) -> (ConceptId, ConceptId) {
        let (sub, sup) = text.split_once('<').expect("an inclusion");
        (self.concept(sub), self.concept(sup))
    }

    pub fn concept(&mut self, text: &str) -> ConceptId {
        self.next_concept(&mut text.split_whitespace().peekable())
    }

    fn next_concept(&mut self, words: &mut Words) -> ConceptId {
        let word = words.next().expect("a concept");
        let concept = match word {
            "and" => Concept::And(self.next_concept(words), self.next_concept(words)),
            "some" => Concept::Some(role(words.next().unwrap()), self.next_concept(words)),
            "only" => Concept::Only(role(words.next().unwrap()), self.next_concept(words)),
            "self" => Concept::HasSelf(role(words.next().unwrap())),
            name => return ConceptId(intern(&mut self.concepts, (kind_of(name), name.into()))),
        };
        let is_added = |id: ConceptId| id.index() >= OWN_CONCEPTS;
        match concept {
            Concept::And(c, d) if is_added(c) || is_added(d) => {}
            Concept::Only(..) => {}
            _ => return ConceptId(intern(&mut self.concepts, (concept, String::new()))),
        }
        ConceptId(OWN_CONCEPTS as u32 + intern(&mut self.evidence.concepts, concept))
    }

    pub fn part(&mut self, text: &str) -> u32 {
        let words = &mut text.trim_matches(['(', ')']).split_whitespace().peekable();
        let next_role = |words: &mut Words| role(words.next().unwrap());
        let keywords = ["disjoint", "role", "chain", "range", "universal", "functional", "key"];
        let part = match words.next_if(|word| keywords.contains(word)) {
            Some("disjoint") => {
                let members =
                    std::iter::from_fn(|| words.peek().is_some().then(|| self.next_concept(words)));
                let mut members: Vec<_> = members.collect();
                members.sort();
                Part::Disjoint(members)
            }
            Some("role") => Part::SubRole(next_role(words), next_role(words)),
            Some("chain") => Part::Chain(next_role(words), next_role(words), next_role(words)),
            Some("range") => Part::Range(next_role(words), self.next_concept(words)),
            Some("universal") => Part::Universal(next_role(words)),
            Some("functional") => Part::Functional(next_role(words)),
            Some(_) => Part::Key(self.next_concept(words), words.map(role).collect()),
            None => {
                let (sub, sup) = self.inclusion(text.trim_matches(['(', ')']));
                Part::Sub(sub, sup)
            }
        };
        let axiom = (!text.starts_with('(')).then_some(AxiomId::from_index(self.axioms.len()));
        self.axioms.extend(axiom.map(|_| Axiom::Whole));
        self.parts.push((part, axiom));
        self.parts.len() as u32 - 1
    }

    pub fn step(&mut self, step: Step) -> u32 {
        self.evidence.steps.push(step);
        self.evidence.steps.len() as u32 - 1
    }

    /// Adds a model. Elements are separated by `|`, and data values follow `||`. Each lists its
    /// names and its edges, such as `r1` for `r` to element 1.
    pub fn with_model(mut self, text: &str) -> Ontology {
        let (objects, data) = text.split_once("||").map_or((text, None), |it| (it.0, Some(it.1)));
        let mut model = Model { objects: objects.split('|').count() as u32, ..Model::default() };
        let is_edge = |word: &&str| word.len() == 2 && word.ends_with(|c: char| c.is_ascii_digit());
        for element in objects.split('|').chain(data.into_iter().flat_map(|it| it.split('|'))) {
            let (edges, names): (Vec<_>, Vec<_>) = element.split_whitespace().partition(is_edge);
            let mut names: Vec<_> = names.iter().map(|name| self.concept(name)).collect();
            names.sort();
            model.names.push(names);
            if model.edges.len() < model.objects as usize {
                model.edges.push(edges.iter().map(|it| (role(&it[..1]), it[1..].parse().unwrap())));
            }
        }
        self.evidence.models.push(model);
        self
    }

    pub fn case(&self, claims: Vec<Claim>) -> Case {
        let mut concepts: Vec<_> = self.concepts.iter().map(|it| it.0).collect();
        concepts.resize(OWN_CONCEPTS.max(concepts.len()), Concept::StandIn);
        let roles = [[Sort::Object; 4].as_slice(), &[Sort::Data; 2]].concat();
        let core = Core { concepts, roles, parts: self.parts.clone() };
        Case::new(
            Theory::El(el::Ontology { axioms: self.axioms.clone(), core, ..Default::default() }),
            Questions::El(el::Questions { goals: self.goals.clone(), ..Default::default() }),
            Evidence::El(self.evidence.clone()),
            claims,
        )
    }

    pub fn check(&self, claim: Claim) -> Verdict {
        self.case(vec![claim]).check()
    }
}

fn kind_of(name: &str) -> Concept {
    match (name, name.as_bytes()[0]) {
        ("top", _) => Concept::Thing,
        ("bot", _) => Concept::Nothing,
        ("lit", _) => Concept::Literal,
        ("int" | "text", _) => Concept::Datatype,
        (_, b'?') => Concept::StandIn,
        (_, b'_') => Concept::Anonymous,
        (_, b'0'..=b'9') => Concept::Value,
        (_, b'a'..=b'z') => Concept::Individual,
        _ => Concept::Class,
    }
}
