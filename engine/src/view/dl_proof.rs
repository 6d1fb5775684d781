//! A DL derivation: each clause that rests on an axiom, in words, above the axioms that give it.

use whycert_certs::dl::{
    Atom, Concept, ConceptId, Evidence, Expression, Law, Literal, NOTHING, Part, Step, THING, Term,
};
use whycert_certs::{AxiomId, Lists, StepId};
use whycert_syntax::owl::Dl;
use whycert_verdict::Checked;

use super::dl_cases::{Case, cases};
use super::proof::{Builder, Node, NodeId, Reason, position};

const X: Term = Term::Variable(0);

/// Witnesses are named by where they come from, up to this depth.
const MOST_NESTED: usize = 4;

/// A step with more instances than this is not taken apart into its cases.
const MOST_SORTED: usize = 500;

/// The earlier steps that a step cites.
pub(super) fn premises(step: &Step) -> impl Iterator<Item = StepId> {
    step.instances.iter().filter_map(|instance| match instance.law {
        Law::Step(earlier) => Some(earlier),
        _ => None,
    })
}

/// Adds the nodes for `steps`, and returns those of the `roots`.
pub(super) fn build(
    checked: &Checked,
    steps: &[StepId],
    roots: &[StepId],
    builder: &mut Builder,
) -> Vec<NodeId> {
    let (dl, evidence) = checked.dl().expect("the evidence was checked against this form");
    let (names, parts) = (Names { dl, evidence }, &dl.ontology().parts);
    let mut stated: rustc_hash::FxHashMap<AxiomId, NodeId> = Default::default();
    // For each step: the nodes that stand for it, and whether it offers alternatives.
    let (mut support, mut splits) = (Lists::<NodeId>::default(), Vec::<bool>::new());
    for &id in steps {
        let (step, mut cited, mut has_cases) = (&evidence.steps[id], Vec::new(), false);
        for instance in &step.instances {
            let nodes =
                match instance.law {
                    Law::Step(earlier) => {
                        has_cases |= splits[position(steps, earlier)];
                        support.of(position(steps, earlier) as u32).to_vec()
                    }
                    Law::Part(part) | Law::Apart(part, ..) => {
                        let axiom = parts[part].1;
                        Vec::from_iter(axiom.map(|axiom| {
                            *stated.entry(axiom).or_insert_with(|| builder.state(axiom))
                        }))
                    }
                    _ => Vec::new(),
                };
            cited.push(nodes);
        }
        let mut premises = distinct(cited.iter().flatten());
        let alternatives = step.clause.iter().filter(|it| names.is_conclusion(it)).count();
        let is_root = roots.contains(&id);
        // A step that only takes one axiom apart, or only follows a chain, is folded away.
        let follows_chains = step.instances.iter().all(|instance| match instance.law {
            Law::Part(part) => matches!(parts[part].0, Part::Chain(..)),
            law => !matches!(law, Law::Step(_) | Law::Apart(..)),
        });
        if !is_root && (premises.len() <= 1 || follows_chains) {
            splits.push(has_cases || alternatives > 1);
            support.push(premises);
            continue;
        }
        splits.push(alternatives > 1);
        let conclusion = names.clause(&step.clause);
        let sorted = by_cases(checked, &names, step, &cited, builder);
        let phrase = match alternatives {
            _ if sorted.is_some() => "by cases",
            _ if premises.is_empty() => "by the meaning of the terms",
            0 | 1 if has_cases => "by cases",
            0 => "since these contradict each other",
            _ => "by combining these",
        };
        premises = sorted.unwrap_or(premises);
        let repeated =
            premises.iter().find(|&&it| builder.proof.nodes[it as usize].conclusion == conclusion);
        support.push([match repeated.filter(|_| premises.len() == 1) {
            Some(&node) => node,
            None => builder.push(
                Node { conclusion, reason: Reason::Logic(phrase), substitution: String::new() },
                premises,
                [],
            ),
        }]);
    }
    roots.iter().map(|&root| support.of(position(steps, root) as u32)[0]).collect()
}

fn distinct<'a>(nodes: impl Iterator<Item = &'a NodeId>) -> Vec<NodeId> {
    let mut seen = rustc_hash::FxHashSet::default();
    nodes.copied().filter(|&it| seen.insert(it)).collect()
}

/// The premises of a step that has several cases to settle: what offers the alternatives, and then
/// a new node for each case. `cited` has the nodes that stand for each instance.
fn by_cases(
    checked: &Checked,
    names: &Names,
    step: &Step,
    cited: &[Vec<NodeId>],
    builder: &mut Builder,
) -> Option<Vec<NodeId>> {
    let offers = step.instances.iter().map(|it| names.alternatives(it.law)).enumerate();
    let offers = Vec::from_iter(offers.filter(|it| it.1.len() > 1));
    if offers.is_empty() || cited.len() > MOST_SORTED {
        return None;
    }
    let clauses = checked.verified.clauses(names.dl.ontology(), step)?;
    let nodes = |case: &Case| distinct(case.instances.iter().flat_map(|&it| &cited[it]));
    let (split, all) = offers.iter().find_map(|(split, alternatives)| {
        let mut all = cases(&clauses[0], &clauses[1..], *split, alternatives)?;
        all.retain(|case| !nodes(case).is_empty());
        (all.len() > 1).then_some((*split, all))
    })?;
    let is_shared = |at: usize| at == split || all.iter().all(|it| !it.instances.contains(&at));
    let shared = (0..cited.len()).filter(|&at| is_shared(at));
    let mut premises = distinct(shared.flat_map(|at| &cited[at]));
    for case in &all {
        // This is the step's own clause with one more condition.
        let conclusion = names.clause(&[&step.clause[..], &[!case.supposed]].concat());
        let reason = Reason::Logic("one of the cases");
        premises.push(builder.push(
            Node { conclusion, reason, substitution: String::new() },
            nodes(case),
            [],
        ));
    }
    Some(premises)
}

struct Names<'a> {
    dl: &'a Dl,
    evidence: &'a Evidence,
}

impl Names<'_> {
    fn concept(&self, expression: Expression) -> &Concept {
        let mut all = self.dl.ontology().concepts.iter().chain(&self.evidence.concepts);
        all.nth(expression.concept().index()).expect("the id was checked")
    }

    fn is_conclusion(&self, literal: &Literal) -> bool {
        match literal.atom {
            Atom::In(NOTHING, _) => false,
            // To have a successor outside a class is how a clause denies an `only`.
            Atom::In(concept, _) if literal.holds => match self.concept(Expression::of(concept)) {
                Concept::AtLeast(1, _, filler) => !filler.is_complement(),
                _ => true,
            },
            _ => literal.holds,
        }
    }

    /// The positions of what a law's clause offers as alternatives, of the laws that can offer any.
    fn alternatives(&self, law: Law) -> Vec<usize> {
        let clause = match law {
            Law::Step(step) => self.evidence.steps[step].clause.clone(),
            Law::AndIntro(and) => match self.concept(Expression::of(and)) {
                Concept::And(members) => members.iter().map(|it| !it.at(X)).collect(),
                _ => Vec::new(),
            },
            Law::Part(part) => match &self.dl.ontology().parts[part].0 {
                Part::Cover(members) => members.iter().map(|it| it.at(X)).collect(),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        // To be in none of some classes is how a clause supposes their union.
        let is_neither = |literal: &Literal| match literal.atom {
            Atom::In(concept, _) => matches!(self.concept(Expression::of(concept)),
                Concept::And(members) if members.iter().all(|it| it.is_complement())),
            _ => false,
        };
        let is_offered = |it: &Literal| self.is_conclusion(it) && !is_neither(it);
        (0..clause.len()).filter(|&at| is_offered(&clause[at])).collect()
    }

    /// As an inclusion if it is about one element, or one and a successor; otherwise as a rule.
    fn clause(&self, clause: &[Literal]) -> String {
        let mut clause = clause.to_vec();
        // The goal's own inclusion keeps its sides.
        if let [object, sub, sup] = clause[..]
            && object == !Expression::of(THING).at(X)
            && let (Some(sub), Some(sup)) = (member(!sub, X), member(sup, X))
        {
            return self.inclusion(&[sub], None, &[sup]);
        }
        clause.retain(|it| {
            !matches!(
                (it.atom, it.holds),
                (Atom::In(THING, _), false) | (Atom::In(NOTHING, _), true)
            )
        });
        clause.sort_unstable();
        clause.dedup();
        let sides = |term| {
            let (sups, subs): (Vec<_>, Vec<_>) = clause
                .iter()
                .filter_map(|&it| member(it, term))
                .partition(|it| !it.is_complement());
            (Vec::from_iter(subs.into_iter().map(|it| !it)), sups)
        };
        let (is_link, others): (Vec<&Literal>, Vec<_>) =
            clause.iter().partition(|it| !matches!(it.atom, Atom::In(..)));
        let is_about = |terms: &[Term]| others.iter().all(|it| terms.contains(&it.terms()[0]));
        match (&is_link[..], others.first().map_or(X, |it| it.terms()[0])) {
            ([], Term::Nominal(individual)) if is_about(&[Term::Nominal(individual)]) => {
                let (subs, sups) = sides(Term::Nominal(individual));
                self.inclusion(&[&[Expression::of(individual)], &subs[..]].concat(), None, &sups)
            }
            ([], term @ Term::Variable(_)) if is_about(&[term]) => {
                self.inclusion(&sides(term).0, None, &sides(term).1)
            }
            ([Literal { atom: Atom::Edge(role, from, to), holds: false }], _)
                if is_about(&[*from, *to])
                    && [*from.min(to), *from.max(to)] == [X, Term::Variable(1)] =>
            {
                let (role, parent) = if *to == X { (*role, *from) } else { (role.inverse(), *to) };
                let ((subs, sups), (held, lacking)) = (sides(parent), sides(X));
                let filler =
                    Vec::from_iter(held.into_iter().chain(lacking.into_iter().map(|it| !it)));
                let filler = self.joined(&filler, None, " and ", THING);
                self.inclusion(
                    &subs,
                    Some(format!("{} some {}", self.dl.role_text(role), enclosed(filler))),
                    &sups,
                )
            }
            _ => self.rule(&clause),
        }
    }

    fn inclusion(&self, subs: &[Expression], link: Option<String>, sups: &[Expression]) -> String {
        let sup = self.joined(sups, None, " or ", NOTHING);
        match subs {
            &[only]
                if link.is_none() && !only.is_complement() && self.concept(only).is_nominal() =>
            {
                format!("{} Type {sup}", self.term(Term::Nominal(only.concept()), 0))
            }
            _ => format!("{} SubClassOf {sup}", self.joined(subs, link, " and ", THING)),
        }
    }

    fn joined(
        &self,
        members: &[Expression],
        last: Option<String>,
        word: &str,
        none: ConceptId,
    ) -> String {
        let mut texts = Vec::from_iter(members.iter().map(|&it| self.expression(it)).chain(last));
        texts.dedup();
        match texts.len() {
            0 => self.expression(Expression::of(none)),
            1 => texts.concat(),
            _ => Vec::from_iter(texts.into_iter().map(enclosed)).join(word),
        }
    }

    fn expression(&self, expression: Expression) -> String {
        self.dl.expression_text(expression, &self.evidence.concepts)
    }

    fn rule(&self, clause: &[Literal]) -> String {
        let side = |holds, word| {
            Vec::from_iter(
                clause.iter().filter(|it| it.holds == holds).map(|it| self.atom(it.atom)),
            )
            .join(word)
        };
        match (side(false, ", and "), side(true, ", or ")) {
            (premises, conclusion) if premises.is_empty() => conclusion,
            (premises, conclusion) if conclusion.is_empty() => {
                format!("it cannot be that {premises}")
            }
            (premises, conclusion) => format!("if {premises}, then {conclusion}"),
        }
    }

    fn atom(&self, atom: Atom) -> String {
        match atom {
            Atom::In(concept, term) => {
                format!("{} Type {}", self.term(term, 0), self.expression(Expression::of(concept)))
            }
            Atom::Edge(role, from, to) => {
                format!("{} {} {}", self.term(from, 0), self.dl.role_text(role), self.term(to, 0))
            }
            Atom::Same(one, other) => {
                format!("{} SameAs {}", self.term(one, 0), self.term(other, 0))
            }
        }
    }

    fn term(&self, term: Term, depth: usize) -> String {
        match term {
            Term::Variable(variable @ 0..=2) => ["?x", "?y", "?z"][variable as usize].into(),
            Term::Variable(variable) => format!("?x{variable}"),
            Term::Nominal(individual) => {
                let text = self.expression(Expression::of(individual));
                text.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(&text).into()
            }
            Term::Witness(position) => {
                let witness = self.evidence.witnesses[position as usize];
                match *self.concept(Expression::of(witness.concept)) {
                    Concept::AtLeast(count, role, filler) if depth < MOST_NESTED => {
                        let number = if count > 1 {
                            format!(" no. {}", witness.index + 1)
                        } else {
                            String::new()
                        };
                        let (filler, of) =
                            (enclosed(self.expression(filler)), self.term(witness.of, depth + 1));
                        format!("(the {filler}{number} that {of} {})", self.dl.role_text(role))
                    }
                    _ => format!("?w{position}"),
                }
            }
        }
    }
}

/// The expression that the literal puts the term in, if it does so.
fn member(literal: Literal, term: Term) -> Option<Expression> {
    match literal.atom {
        Atom::In(concept, own) if own == term => {
            Some(if literal.holds { Expression::of(concept) } else { !Expression::of(concept) })
        }
        _ => None,
    }
}

/// In parentheses, unless it is one name.
fn enclosed(text: String) -> String {
    let is_label =
        text.starts_with('\'') && text.ends_with('\'') && text.matches('\'').count() == 2;
    if is_label || !text.contains(' ') { text } else { format!("({text})") }
}
