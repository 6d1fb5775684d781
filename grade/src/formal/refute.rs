//! Why a formal goal does not follow, as a text says it.

use rustc_hash::FxHashSet;
use whycert_audit::{Audit, Posed};
use whycert_certs::datalog::{Atom, Literal, Program, RelationId, Rule, Term, Test, Value};
use whycert_certs::el::{Concept, ConceptId, Core, Part};
use whycert_certs::{GoalId, Questions, Theory};
use whycert_kernel::Statement;

use super::SharedTheory;
use super::chain::support;
use crate::problem::Fact;
use crate::refutation::unfounded;
use crate::ungraded::Result;
use crate::verify::verify;
use crate::{Length, Settings};

/// The most given rows that one refutation may make us look at.
const MOST_ROWS: usize = 5_000_000;

/// The steps of a text, none of which is at fault.
pub(super) struct Steps<'s, 'a> {
    pub posed: &'s Posed<'a>,
    pub audit: Option<&'s Audit>,
}

impl Steps<'_, '_> {
    fn facts(&self) -> impl Iterator<Item = (usize, Fact)> {
        let fact = |goal| as_fact(self.posed.asked.questions(), goal);
        let steps = self.posed.linked.steps.iter().enumerate();
        steps.filter_map(move |(at, step)| Some((at, fact(step.assertion()?)?)))
    }

    /// How many steps the first statements of some facts rest on, those included.
    fn used(&self, is_wanted: impl Fn(&Fact) -> bool) -> u32 {
        let mut seen = FxHashSet::default();
        let roots = self.facts().filter(|it| is_wanted(&it.1) && seen.insert(it.1.clone()));
        let is_used = self.audit.map(|audit| support(audit, roots.map(|it| it.0).collect()));
        is_used.into_iter().flatten().filter(|&it| it).count() as u32
    }
}

/// The size of a refutation of the goals of `mentioned`, backwards from them or forwards from the
/// facts about their subject.
pub(super) fn refutation(
    shared: &SharedTheory,
    steps: &Steps,
    mentioned: &Posed,
    length: Length,
    settings: &Settings,
) -> Result<Option<Length>> {
    let (theory, questions) = (shared.document.theory(), mentioned.asked.questions());
    let fact = |goal| as_fact(questions, goal);
    let Some(goals) = mentioned.goals.iter().map(|&it| fact(it)).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let Steps { posed: Posed { linked, asked, .. }, .. } = steps;
    let reasons = linked.steps.iter().filter(|it| it.is_denial).flat_map(|it| &it.premises);
    let reasons = reasons.filter_map(|&it| as_fact(asked.questions(), linked.statement(it)?));
    let stated: FxHashSet<Fact> = steps.facts().map(|it| it.1).chain(reasons).collect();
    let count = mentioned.asked.goals().count() as u32;
    // Where a fact has its subject, and its predicate.
    let (subject, predicate) = if let Theory::Datalog(_) = theory { (1, 0) } else { (0, 1) };
    if mentioned.linked.steps.iter().any(|it| it.conclusion.is_some()) {
        let verified = verify(theory, questions, settings, |budget| {
            whycert_prover::prove(theory, questions, budget)
        })?;
        let denied = verified.outcomes().iter().flatten().filter_map(|it| match it.statement {
            Statement::NotEntailed(goal) => fact(goal),
            _ => None,
        });
        if let Some(missing) = explain(theory, &goals, &denied.collect(), &stated) {
            let used = steps.used(|fact| missing.iter().any(|it| it[predicate] == fact[predicate]));
            return Ok(Some(Length {
                steps: length.steps + count,
                used_steps: used + missing.len() as u32,
                ..length
            }));
        }
    }
    let is_about = |fact: &Fact| goals.iter().any(|it| it.get(subject) == fact.get(subject));
    let Some(closure) = (length.inferences > 0).then(|| shared.closure(settings).ok()).flatten()
    else {
        return Ok(None);
    };
    let mut derived = closure.facts.iter().filter(|it| *it.1 > 0 && is_about(it.0)).peekable();
    let is_whole = derived.peek().is_some() && derived.all(|it| stated.contains(it.0));
    let steps_written = length.steps + count - goals.len() as u32;
    Ok(is_whole.then(|| Length {
        steps: steps_written,
        used_steps: steps.used(is_about),
        ..length
    }))
}

/// A goal as a fact, if it is one.
fn as_fact(questions: &Questions, goal: GoalId) -> Option<Fact> {
    match questions {
        Questions::Datalog(it) => instance(&it.goals[goal as usize].atom, &[]),
        Questions::El(it) => match it.goals[goal as usize].inclusions[..] {
            [(sub, sup)] => Some(vec![sub.0, sup.0]),
            _ => None,
        },
    }
}

/// The part of `missing` that explains why the goals do not follow. `stated` are true.
fn explain(
    theory: &Theory,
    goals: &[Fact],
    missing: &FxHashSet<Fact>,
    stated: &FxHashSet<Fact>,
) -> Option<FxHashSet<Fact>> {
    match theory {
        Theory::Datalog(program) => {
            let mut search = Search { program, missing, stated, ways: Vec::new(), rows: 0 };
            unfounded(goals, missing, |fact| search.ways(fact))
        }
        Theory::El(ontology) => {
            unfounded(goals, missing, |fact| Some(subsumees(&ontology.core, fact)))
        }
    }
}

/// For `A ⊑ D`: for each axiom `C ⊑ D`, that `A` is below `C` and its conjuncts. A name with
/// nothing below it need not be mentioned, so its way is closed by the fact itself.
fn subsumees(core: &Core, fact: &[u32]) -> Vec<Vec<Fact>> {
    let conjuncts = |concept: ConceptId| {
        let (mut all, mut next) = (vec![concept], 0);
        while let Some(&concept) = all.get(next) {
            if let Some(&Concept::And(left, right)) = core.concepts.get(concept.index()) {
                all.extend([left, right]);
            }
            next += 1;
        }
        all
    };
    let is_complex = |it: ConceptId| matches!(core.concepts[it], Concept::And(..));
    let concludes = |sup, name| sup == name || is_complex(sup) && conjuncts(sup).contains(&name);
    let is_leaf = |name: ConceptId| {
        matches!(core.concepts[name], Concept::Class | Concept::Individual)
            && !core
                .parts
                .iter()
                .any(|it| matches!(it.0, Part::Sub(_, sup) if concludes(sup, name)))
    };
    let way = |(part, _): &(Part, _)| match *part {
        Part::Sub(sub, sup) if concludes(sup, ConceptId(fact[1])) => {
            let own = (is_leaf(sub)).then(|| fact.to_vec());
            Some(conjuncts(sub).into_iter().map(|it| vec![fact[0], it.0]).chain(own).collect())
        }
        _ => None,
    };
    core.parts.iter().filter_map(way).collect()
}

type Bindings = Vec<Option<Value>>;

struct Search<'a> {
    program: &'a Program,
    missing: &'a FxHashSet<Fact>,
    stated: &'a FxHashSet<Fact>,
    ways: Vec<Vec<Fact>>,
    rows: usize,
}

impl Search<'_> {
    fn ways(&mut self, fact: &[u32]) -> Option<Vec<Vec<Fact>>> {
        self.ways.clear();
        let row: Vec<_> = fact[1..].iter().map(|&it| Value(it)).collect();
        for rule in self.program.rules.iter().filter(|it| it.head.relation == RelationId(fact[0])) {
            let unbound = vec![None; (rule.variables + rule.locals) as usize];
            let mut waiting = Vec::from_iter(unify(&rule.head, &row, unbound));
            while let Some(bindings) = waiting.pop() {
                waiting.extend(self.narrow(rule, bindings)?);
            }
        }
        Some(std::mem::take(&mut self.ways))
    }

    /// Notes the rule's premises as a way or, if none of them is called missing yet, binds more
    /// variables by the given facts of an input relation.
    fn narrow(&mut self, rule: &Rule, bindings: Bindings) -> Option<Vec<Bindings>> {
        let (mut premises, mut open) = (Vec::new(), None);
        let is_input =
            |atom: &Atom| self.program.rules.iter().all(|it| it.head.relation != atom.relation);
        for literal in &rule.body {
            match *literal {
                Literal::Holds(ref atom) => match instance(atom, &bindings) {
                    Some(fact) => premises.push(fact),
                    None => open = open.or(Some(atom).filter(|it| is_input(it))),
                },
                Literal::Lacks(ref atom)
                    if instance(atom, &bindings).is_some_and(|it| self.stated.contains(&it)) =>
                {
                    return Some(Vec::new());
                }
                Literal::Test(Test::NotEqual, left, right)
                    if value(left, &bindings)
                        .is_some_and(|it| Some(it) == value(right, &bindings)) =>
                {
                    return Some(Vec::new());
                }
                _ => {}
            }
        }
        let Some(atom) = open.filter(|_| !premises.iter().any(|it| self.missing.contains(it)))
        else {
            self.ways.push(premises);
            return Some(Vec::new());
        };
        let given = &self.program.relations[atom.relation].given;
        self.rows += given.count as usize;
        let rows = given.cells.chunks(atom.terms.len());
        (self.rows <= MOST_ROWS)
            .then(|| rows.filter_map(|row| unify(atom, row, bindings.clone())).collect())
    }
}

fn value(term: Term, bindings: &[Option<Value>]) -> Option<Value> {
    match term {
        Term::Value(value) => Some(value),
        Term::Variable(variable) => *bindings.get(variable as usize)?,
        Term::Any => None,
    }
}

fn instance(atom: &Atom, bindings: &[Option<Value>]) -> Option<Fact> {
    let cells = atom.terms.iter().map(|&term| Some(value(term, bindings)?.0));
    [Some(atom.relation.0)].into_iter().chain(cells).collect()
}

fn unify(atom: &Atom, row: &[Value], mut bindings: Bindings) -> Option<Bindings> {
    for (&term, &cell) in atom.terms.iter().zip(row) {
        if let Term::Variable(variable) = term {
            bindings[variable as usize].get_or_insert(cell);
        }
        (value(term, &bindings) == Some(cell)).then_some(())?;
    }
    Some(bindings)
}
