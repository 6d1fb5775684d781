//! Writes lemmas out as steps for the kernel.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::dl::{
    self, Concept, ConceptId, Evidence, Expression, Instance, Law, Literal, Ontology, Role, State,
    Step, Witness,
};
use whycert_certs::{AxiomId, StepId};

use super::automaton::{Argument, Meaning};
use super::grammar::Grammar;
use super::index::{Image, Mark, Reason};
use super::lemmas::{Atom, Cite, LemmaId, Lit, Term, TermKind};
use super::tableau::Shared;

const X: dl::Term = dl::Term::Variable(0);
const Y: dl::Term = dl::Term::Variable(1);

/// Evidence that several searches may add to.
pub struct Written<'a> {
    ontology: &'a Ontology,
    pub evidence: Evidence,
    concepts: FxHashMap<(Role, Expression), ConceptId>,
    witnesses: FxHashMap<Witness, u32>,
}

impl<'a> Written<'a> {
    pub fn new(ontology: &'a Ontology) -> Written<'a> {
        let existential = |(id, concept): (ConceptId, &Concept)| match *concept {
            Concept::AtLeast(1, role, filler) => Some(((role, filler), id)),
            _ => None,
        };
        let concepts = ConceptId::all().zip(&ontology.concepts).filter_map(existential).collect();
        Written {
            ontology,
            evidence: Evidence::default(),
            concepts,
            witnesses: FxHashMap::default(),
        }
    }

    /// The axioms that some steps rest on, ascending.
    pub fn axioms_of(&self, roots: &[StepId]) -> Vec<AxiomId> {
        let (mut seen, mut waiting, mut axioms) =
            (FxHashSet::default(), roots.to_vec(), BTreeSet::new());
        while let Some(step) = waiting.pop() {
            for instance in &self.evidence.steps[step].instances {
                match instance.law {
                    Law::Step(earlier) if seen.insert(earlier) => waiting.push(earlier),
                    Law::Part(part) | Law::Apart(part, ..) => {
                        axioms.extend(self.ontology.parts[part].1)
                    }
                    _ => {}
                }
            }
        }
        axioms.into_iter().collect()
    }

    fn some(&mut self, role: Role, filler: Expression) -> ConceptId {
        *self.concepts.entry((role, filler)).or_insert_with(|| {
            self.evidence.concepts.push(Concept::AtLeast(1, role, filler));
            ConceptId::from_index(self.ontology.concepts.len() + self.evidence.concepts.len() - 1)
        })
    }

    fn witness(&mut self, of: dl::Term, concept: ConceptId, index: u32) -> dl::Term {
        dl::Term::Witness(*self.witnesses.entry(Witness { of, concept, index }).or_insert_with_key(
            |&witness| {
                self.evidence.witnesses.push(witness);
                self.evidence.witnesses.len() as u32 - 1
            },
        ))
    }

    fn step(&mut self, clause: Vec<Literal>, instances: Vec<Instance>) -> StepId {
        self.evidence.steps.push(Step { clause, instances });
        StepId::from_index(self.evidence.steps.len() - 1)
    }
}

/// Writes the lemmas of one search, each once.
pub struct Writer<'w, 'a, 's> {
    out: &'w mut Written<'a>,
    shared: &'w Shared<'s>,
    lemmas: FxHashMap<LemmaId, StepId>,
    clauses: FxHashMap<u32, StepId>,
    flows: FxHashMap<u32, StepId>,
    marks: FxHashMap<Mark, Expression>,
}

fn at<const N: usize>(law: Law, terms: [dl::Term; N]) -> Instance {
    Instance { law, terms: terms.to_vec() }
}

impl<'w, 'a, 's> Writer<'w, 'a, 's> {
    pub fn new(out: &'w mut Written<'a>, shared: &'w Shared<'s>) -> Self {
        let (lemmas, clauses, flows, marks) = Default::default();
        Writer { out, shared, lemmas, clauses, flows, marks }
    }

    /// The step for `sub ⊑ sup`, from a lemma that says so of `term`.
    pub fn inclusion(
        &mut self,
        (sub, sup): (Expression, Expression),
        lemma: LemmaId,
        term: Term,
    ) -> StepId {
        let clause = vec![!Expression::of(dl::THING).at(X), !sub.at(X), sup.at(X)];
        let step = self.lemma(lemma);
        let instances = match self.term(term) {
            _ if self.out.evidence.steps[step].clause == clause => return step,
            dl::Term::Variable(0) => vec![at(Law::Step(step), [])],
            dl::Term::Variable(variable) => {
                vec![Instance { law: Law::Step(step), terms: vec![X; variable as usize + 1] }]
            }
            individual => {
                vec![at(Law::Step(step), []), at(Law::Replace(sup.at(individual)), [individual, X])]
            }
        };
        self.out.step(clause, instances)
    }

    /// Writes the lemma after those that it rests on, which have lower ids.
    fn lemma(&mut self, root: LemmaId) -> StepId {
        let lemmas = &self.shared.lemmas;
        let (mut needed, mut waiting) = (BTreeSet::new(), vec![root]);
        while let Some(lemma) = waiting.pop() {
            if !self.lemmas.contains_key(&lemma) && needed.insert(lemma) {
                waiting.extend(lemmas.cites.of(lemma).iter().filter_map(|cite| match *cite {
                    Cite::Lemma(cited) | Cite::LemmaAt(cited, ..) => Some(cited),
                    _ => None,
                }));
            }
        }
        for lemma in needed {
            let (mut clause, mut instances) = (Vec::new(), Vec::new());
            lemmas.clauses.of(lemma).iter().for_each(|&lit| self.literal(lit, &mut clause));
            lemmas.cites.of(lemma).iter().for_each(|&cite| self.cite(cite, &mut instances));
            self.lemmas.insert(lemma, self.out.step(clause, instances));
        }
        self.lemmas[&root]
    }

    fn term(&mut self, term: Term) -> dl::Term {
        match self.shared.lemmas.terms.all[term as usize] {
            TermKind::Variable(variable) => dl::Term::Variable(variable),
            TermKind::Nominal(individual) => dl::Term::Nominal(individual),
            TermKind::Witness(of, concept, index) => {
                let of = self.term(of);
                self.out.witness(of, concept, index)
            }
        }
    }

    /// That a query is not met is one literal of the search, and several of the kernel.
    fn literal(&mut self, lit: Lit, clause: &mut Vec<Literal>) {
        let [one, other] = lit.terms().map(|term| self.term(term));
        let positive = match lit.atom {
            Atom::Has(mark, _) => self.mark(mark).at(one),
            Atom::Edge(role, ..) => role.joins(one, other),
            Atom::Same(..) => one.equals(other),
            Atom::Asked(term) => {
                return self.shared.lemmas.asked[&term]
                    .iter()
                    .for_each(|&it| self.literal(!it, clause));
            }
        };
        clause.push(if lit.holds { positive } else { !positive });
    }

    fn mark(&mut self, mark: Mark) -> Expression {
        let index = self.shared.index;
        let Some((image, state)) = index.state(mark) else {
            return index.info(mark).meaning.expect("any other mark is a state");
        };
        if let Some(&known) = self.marks.get(&mark) {
            return known;
        }
        let image = &index.compiled.images[image as usize];
        let expression = match index.automata[&image.role].states[state as usize] {
            Meaning::Source => self.mark(image.source),
            Meaning::After(role, earlier) => {
                let earlier = self.mark(image.mark(earlier));
                Expression::of(self.out.some(role.inverse(), earlier))
            }
            Meaning::Before(role, later) => {
                let later = self.mark(image.mark(later));
                !Expression::of(self.out.some(role, !later))
            }
        };
        *self.marks.entry(mark).or_insert(expression)
    }

    fn cite(&mut self, cite: Cite, instances: &mut Vec<Instance>) {
        let Shared { index, lemmas, .. } = self.shared;
        let (law, terms) = match cite {
            Cite::Evident => return,
            Cite::Clause(id, term) => match &index.compiled.clauses[id as usize].reason {
                Reason::Laws(laws) if laws.is_empty() => return,
                Reason::Laws(laws) if laws.len() == 1 => (laws[0], vec![term]),
                _ => (Law::Step(self.clause(id)), vec![term]),
            },
            Cite::Flow(id, from, to) => (Law::Step(self.flow(id)), vec![from, to]),
            Cite::SubRole(role, above, from, to) => {
                let ends = [self.term(from), self.term(to)];
                return make_role(
                    &[role],
                    &ends,
                    above,
                    &mut index.grammar.borrow_mut(),
                    instances,
                );
            }
            Cite::Domain(role, from, to) => (Law::Domain(role), vec![from, to]),
            Cite::Apart(part, [one, other], from, to) => {
                (Law::Apart(part, one, other), [from].into_iter().chain(to).collect())
            }
            Cite::WitnessEdge(witness) => (Law::WitnessEdge, vec![witness]),
            Cite::WitnessFiller(witness) => (Law::WitnessFiller, vec![witness]),
            Cite::WitnessesDiffer(one, other) => (Law::WitnessesDiffer, vec![one, other]),
            Cite::Count(concept, list) => {
                (Law::AtLeastIntro(concept), lemmas.lists.all[list as usize].clone())
            }
            Cite::Pigeonhole(values, list) => {
                (Law::Pigeonhole(values), lemmas.lists.all[list as usize].clone())
            }
            Cite::Rule(part, list) => {
                return self.rule(part, &lemmas.lists.all[list as usize], instances);
            }
            Cite::Replace(lit, from, to) => {
                let mut replaced = Vec::new();
                self.literal(lemmas.replaced.all[lit as usize], &mut replaced);
                (Law::Replace(replaced[0]), vec![from, to])
            }
            Cite::Lemma(lemma) => (Law::Step(self.lemmas[&lemma]), Vec::new()),
            Cite::LemmaAt(lemma, centre, parent) => {
                (Law::Step(self.lemmas[&lemma]), vec![centre, parent])
            }
        };
        instances
            .push(Instance { law, terms: terms.into_iter().map(|term| self.term(term)).collect() });
    }

    /// The step for a clause of the index that takes more than one law.
    fn clause(&mut self, id: u32) -> StepId {
        if let Some(&known) = self.clauses.get(&id) {
            return known;
        }
        let own = &self.shared.index.compiled.clauses[id as usize];
        let instances = match own.reason {
            Reason::Laws(ref laws) => laws.iter().map(|&law| at(law, [X])).collect(),
            Reason::Only(concept, successors) => {
                let successors = self.mark(successors).concept();
                let source = self.out.witness(X, successors, 0);
                let ends = [at(Law::WitnessEdge, [source]), at(Law::WitnessFiller, [source])];
                ends.into_iter().chain([at(Law::AtLeastIntro(concept), [source, X])]).collect()
            }
        };
        let mut clause = Vec::new();
        own.literals
            .iter()
            .for_each(|it| self.literal(Lit::has(it.0, 0).signed(it.1), &mut clause));
        *self.clauses.entry(id).or_insert(self.out.step(clause, instances))
    }

    /// The step for a transition: `P(x), r(x, y) → Q(y)`.
    fn flow(&mut self, id: u32) -> StepId {
        if let Some(&known) = self.flows.get(&id) {
            return known;
        }
        let flow = self.shared.flows.all[id as usize];
        let image = &self.shared.index.compiled.images[flow.image as usize];
        let [from, to] = [flow.from, flow.to].map(|state| self.mark(image.mark(state)));
        let instances = self.follow(image, [flow.from, flow.to], vec![flow.role], vec![X, Y]);
        *self.flows.entry(id).or_insert(
            self.out.step(vec![!from.at(X), !flow.role.joins(X, Y), to.at(Y)], instances),
        )
    }

    /// Why a path cannot start in the one state and end outside the other.
    fn follow(
        &mut self,
        image: &Image,
        [mut from, mut to]: [State; 2],
        mut path: Vec<Role>,
        mut terms: Vec<dl::Term>,
    ) -> Vec<Instance> {
        let index = self.shared.index;
        let (automaton, mut instances) = (&index.automata[&image.role], Vec::new());
        loop {
            let grammar = &mut index.grammar.borrow_mut();
            let [start, end] = [from, to].map(|state| self.mark(image.mark(state)).concept());
            let (first, last) = (terms[0], terms[path.len()]);
            match automaton.argue(from, &path, to, grammar).expect("each transition is valid") {
                Argument::Same => return instances,
                Argument::Prepend(role, earlier) => {
                    terms.insert(0, self.out.witness(first, start, 0));
                    instances.extend(
                        [Law::WitnessEdge, Law::WitnessFiller].map(|law| at(law, [terms[0]])),
                    );
                    path.insert(0, role);
                    from = earlier;
                }
                Argument::Append(role, later) => {
                    let witness = self.out.witness(last, end, 0);
                    instances.extend(
                        [Law::WitnessEdge, Law::WitnessFiller].map(|law| at(law, [witness])),
                    );
                    terms.push(witness);
                    path.push(role);
                    to = later;
                }
                Argument::Leave(length, role, later) => {
                    make_role(&path[..length], &terms[..=length], role, grammar, &mut instances);
                    instances.push(at(Law::AtLeastIntro(start), [first, terms[length]]));
                    path.drain(..length);
                    terms.drain(..length);
                    from = later;
                }
                Argument::Arrive(split, role, earlier) => {
                    make_role(&path[split..], &terms[split..], role, grammar, &mut instances);
                    instances.push(at(Law::AtLeastIntro(end), [last, terms[split]]));
                    path.truncate(split);
                    terms.truncate(split + 1);
                    to = earlier;
                }
            }
        }
    }

    /// The search reads `r(a, b)` as `(∃r⁻.{a})(b)`, so an instance of a rule is a step of its own.
    fn rule(&mut self, part: dl::PartId, values: &[Term], instances: &mut Vec<Instance>) {
        let values = Vec::from_iter(values.iter().map(|&term| self.term(term)));
        let dl::Part::Rule(_, general) = &self.out.ontology.parts[part].0 else { return };
        let (mut clause, mut own) = (Vec::new(), Vec::new());
        for literal in general {
            let ends @ [from, to] = literal.terms().map(|term| match term {
                dl::Term::Variable(variable) => values[variable as usize],
                other => other,
            });
            match (literal.atom, literal.holds, from) {
                (dl::Atom::Edge(role, ..), false, dl::Term::Nominal(individual)) => {
                    let concept = self.out.some(role.inverse(), Expression::of(individual));
                    let source = self.out.witness(to, concept, 0);
                    own.extend([Law::WitnessEdge, Law::WitnessFiller].map(|law| at(law, [source])));
                    own.push(at(Law::Replace(role.joins(source, to)), [source, from]));
                    clause.push(!Expression::of(concept).at(to));
                }
                _ => clause.push(literal.about(ends)),
            }
        }
        own.push(Instance { law: Law::Part(part), terms: values });
        instances.push(at(Law::Step(self.out.step(clause, own)), []));
    }
}

/// Adds the chains by which a path through the terms makes a pair of the role.
fn make_role(
    path: &[Role],
    terms: &[dl::Term],
    role: Role,
    grammar: &mut Grammar,
    instances: &mut Vec<Instance>,
) {
    let made = grammar.made_by(path);
    let Some(chain) = made.iter().find(|it| it.0 == role).and_then(|it| it.1) else { return };
    let chain = grammar.chains[chain].clone();
    let mut lengths = grammar.divide(path, &chain.links).expect("the chain was found to fit");
    let (mut start, mut stops) = (0, vec![terms[0]]);
    for &link in &chain.links {
        let end = start + lengths.pop().expect("each link has a piece");
        make_role(&path[start..end], &terms[start..=end], link, grammar, instances);
        stops.push(terms[end]);
        start = end;
    }
    if chain.is_mirrored {
        stops.reverse();
    }
    instances.push(Instance { law: Law::Part(chain.part), terms: stops });
}
