//! DL-safe rules and keys, applied to the named individuals of a tableau.

use rustc_hash::FxHashMap;
use whycert_certs::dl::{self, Concept, Role};
use whycert_certs::el::ConceptId;

use super::index::{LITERAL, Rule};
use super::lemmas::{Atom, Cite, Lit, Term, TermKind};
use super::tableau::{Arc, Shared, Tableau};
use super::trail::Outcome;

/// The pairs of named individuals that each role of a body joins: all of them, and by each end.
type Pairs = FxHashMap<(Role, [Option<Term>; 2]), Vec<[Term; 2]>>;

/// Requires each instance that the tableau breaks, and tells whether there was one.
pub fn apply(tableau: &mut Tableau, shared: &mut Shared) -> Outcome<bool> {
    let index = shared.index;
    if index.compiled.rules.is_empty() {
        return Ok(false);
    }
    let individuals =
        ConceptId::all().zip(&index.ontology.concepts).filter(|it| *it.1 == Concept::Individual);
    let named =
        Vec::from_iter(individuals.map(|it| shared.lemmas.terms.id(TermKind::Nominal(it.0))));
    if index.has_data_keys
        && tableau.count_values(&keyed_values(&named, tableau, shared), shared)?
    {
        return Ok(true);
    }
    let mut pairs = Pairs::default();
    for &to in &named {
        for &(_, mark) in &tableau.point(to).marks {
            let Some(image) = index
                .info(mark)
                .meaning
                .err()
                .and_then(|it| index.compiled.images.get(it as usize))
            else {
                continue;
            };
            let source = index
                .info(image.source)
                .name
                .filter(|&it| index.ontology.concepts[it] == Concept::Individual);
            if let Some(from) = source.map(|it| shared.lemmas.terms.id(TermKind::Nominal(it))) {
                for ends in [[None, None], [Some(from), None], [None, Some(to)]] {
                    pairs.entry((image.role, ends)).or_default().push([from, to]);
                }
            }
        }
    }
    let live = Vec::from_iter(named.into_iter().filter(|&it| tableau.is_live(it)));
    let mut broken = Vec::new();
    for rule in &index.compiled.rules {
        let mut join = Join {
            rule,
            tableau,
            shared,
            pairs: &pairs,
            live: &live,
            found: Vec::new(),
            effort: 0,
        };
        join.extend(&mut vec![None; rule.variables as usize]);
        let Join { found, effort, .. } = join;
        tableau.trail.effort += effort;
        broken.extend(found.into_iter().map(|(values, clause)| (rule.part, values, clause)));
    }
    let is_broken = !broken.is_empty();
    for (part, values, clause) in broken {
        tableau
            .trail
            .require(clause.iter().copied(), Cite::Rule(part, shared.lemmas.lists.id(values)))?;
    }
    tableau.propagate(shared).map(|()| is_broken)
}

/// The data successors of the individuals by the properties of keys, ascending.
fn keyed_values(named: &[Term], tableau: &Tableau, shared: &mut Shared) -> Vec<Term> {
    let (index, mut values) = (shared.index, Vec::new());
    for &term in named.iter().filter(|&&it| tableau.is_live(it)) {
        let Some(name) = shared.lemmas.nominal(term).map(|it| index.compiled.names[&it]) else {
            continue;
        };
        let is_keyed = |arc: &&Arc| {
            index.domain(arc.role.inverse()) == LITERAL
                && tableau.is_live(arc.to)
                && !index.flows(name, arc.role, &mut shared.flows).is_empty()
        };
        values.extend(tableau.point(term).arcs.iter().filter(is_keyed).map(|arc| arc.to));
    }
    values.sort_unstable();
    values.dedup();
    values
}

/// A rule with very many instances stops here, which spends its tableau's allowance.
const MAX_EFFORT: usize = 500_000_000;

struct Join<'j, 'a> {
    rule: &'j Rule<'a>,
    tableau: &'j Tableau,
    shared: &'j mut Shared<'a>,
    pairs: &'j Pairs,
    live: &'j [Term],
    /// The values of the variables, and the clause, of each instance that is false.
    found: Vec<(Vec<Term>, Vec<Lit>)>,
    effort: usize,
}

impl Join<'_, '_> {
    fn extend(&mut self, values: &mut Vec<Option<Term>>) {
        self.effort += self.rule.clause.len();
        let clause =
            Vec::from_iter((0..self.rule.clause.len()).map(|position| self.lit(position, values)));
        let is_true = |lit: &Lit| self.tableau.trail.is_true(lit.signed(lit.holds)) == lit.holds;
        if self.effort > MAX_EFFORT || clause.iter().flatten().any(is_true) {
            return;
        }
        let is_open_edge = |(literal, lit): &(&dl::Literal, &Option<Lit>)| {
            lit.is_none() && !literal.holds && matches!(literal.atom, dl::Atom::Edge(..))
        };
        let open = self.rule.clause.iter().zip(&clause).filter(is_open_edge);
        let open = open.map(|(&it, _)| (it, it.terms().map(|term| self.value(term, values))));
        // One with a known end has the fewest pairs.
        if let Some((literal, ends)) = open.min_by_key(|it| it.1 == [None, None])
            && let dl::Atom::Edge(role, ..) = literal.atom
        {
            let before = values.clone();
            for pair in self.pairs.get(&(role, ends)).into_iter().flatten() {
                self.effort += 1;
                if literal
                    .terms()
                    .iter()
                    .zip(pair)
                    .all(|(&term, &value)| self.bind(term, value, values))
                {
                    self.extend(values);
                }
                values.clone_from(&before);
            }
        } else if let Some(free) = values.iter().position(Option::is_none) {
            for &value in self.live {
                values[free] = Some(value);
                self.extend(values);
            }
            values[free] = None;
        } else {
            self.effort += 100;
            self.found.push((
                values.iter().flatten().copied().collect(),
                clause.into_iter().flatten().collect(),
            ));
        }
    }

    fn bind(&mut self, term: dl::Term, value: Term, values: &mut [Option<Term>]) -> bool {
        match (self.value(term, values), term) {
            (None, dl::Term::Variable(variable)) => {
                values[variable as usize] = Some(value);
                self.tableau.is_live(value)
            }
            (known, _) => known == Some(value),
        }
    }

    fn value(&mut self, term: dl::Term, values: &[Option<Term>]) -> Option<Term> {
        match term {
            dl::Term::Variable(variable) => values[variable as usize],
            dl::Term::Nominal(individual) => {
                Some(self.shared.lemmas.terms.id(TermKind::Nominal(individual)))
            }
            dl::Term::Witness(_) => None,
        }
    }

    /// The literal at a position, once its variables have values. As a merged individual keeps
    /// getting marks but not edges or equations, whatever is read is read from marks.
    fn lit(&mut self, position: usize, values: &[Option<Term>]) -> Option<Lit> {
        let (literal, compiled) = (self.rule.clause[position], &self.shared.index.compiled);
        let [one, other] = literal.terms().map(|term| self.value(term, values));
        let (one, other) = (one?, other?);
        let name = compiled.names[&self.shared.lemmas.nominal(one)?];
        Some(match literal.atom {
            dl::Atom::In(..) => {
                self.rule.marks[position].map(|(mark, holds)| Lit::has(mark, one).signed(holds))?
            }
            dl::Atom::Same(..) => Lit::has(name, other).signed(literal.holds),
            dl::Atom::Edge(role, ..) if literal.holds => Lit::edge(role, one, other),
            dl::Atom::Edge(role, ..) => {
                Lit { atom: Atom::Has(compiled.targets[&(role, name)], other), holds: false }
            }
        })
    }
}
