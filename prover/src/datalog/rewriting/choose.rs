//! Finds the rewrites that suit the way in which the goals demand each relation.

use whycert_certs::datalog::{
    Literal, MAX_ARITY, MAX_REWRITES, Member, Program, RelationId, Rewrite, Rows, Rule, RuleId,
    Term, Transitivity, tail_call,
};

use super::{Request, prejoin};
use crate::datalog::body::{self, Bound, Reading};
use crate::datalog::demand::{self, Dependencies, LONGEST_PASSING_BODY};
use crate::datalog::join::{Ordering, Query};

/// A smaller program is quick enough without prejoins, and keeps its least waves.
const LEAST_PREJOINED_AXIOMS: usize = 1024;

#[derive(Default)]
pub(super) struct Options {
    pub closures: Vec<Rewrite>,
    pub tail_calls: Vec<Rewrite>,
    pub prejoins: Vec<Rewrite>,
    /// Whether keys could be passed into a negation or an aggregate of a derived relation.
    pub negates: bool,
}

pub(super) fn options(request: Request) -> Options {
    let (program, mut options) = (request.program, Options::default());
    if !program.choices.is_empty() {
        return options;
    }
    let mut dependencies = Dependencies::new(program);
    dependencies.keys_negations = true;
    let patterns = demand::patterns(program, &dependencies, request.goals);
    let is_unsettled =
        dependencies.components.above(|how, within| within && how != Reading::Positive);
    // Classes give no derivations, and know no undefined facts.
    let allows_classes = !request.derives && !is_unsettled.contains(&true);
    let chooser = Chooser { program, dependencies: &dependencies };
    for (relation, own) in RelationId::all().zip(&patterns).filter(|it| !it.1.is_empty()) {
        options.negates |= dependencies.components.reads.of(relation).iter().any(|&(read, how)| {
            how != Reading::Positive && patterns[read].iter().any(|it| !it.is_empty())
        });
        if options.closures.len() + options.tail_calls.len() == MAX_REWRITES {
            continue;
        }
        match (chooser.closure(relation, &own[0], allows_classes), &own[..]) {
            (Some(rewrite), _) => options.closures.push(rewrite),
            (None, [columns]) => options.tail_calls.extend(chooser.tail_calls(relation, columns)),
            _ => {}
        }
    }
    let is_large = program.axiom_count() >= LEAST_PREJOINED_AXIOMS;
    if request.is_model && is_large && !is_unsettled.contains(&true) {
        let rules =
            RuleId::all().zip(&program.rules).filter(|it| !patterns[it.1.head.relation].is_empty());
        let prejoins = rules.flat_map(|(id, rule)| prejoin::of_rule(id, rule));
        options.prejoins.extend(prejoins.take(MAX_REWRITES - options.closures.len()));
    }
    options
}

/// The relations that have a rule of transitivity and one of symmetry.
pub fn equivalences(program: &Program) -> Vec<RelationId> {
    let transitive =
        program.rules.iter().filter_map(|it| Some((it.head.relation, Transitivity::of(it)?)));
    let is_symmetric = |&(relation, shape): &(RelationId, Transitivity)| {
        program.rules.iter().any(|it| it.head.relation == relation && shape.is_symmetry(it))
    };
    transitive.filter(is_symmetric).map(|it| it.0).collect()
}

#[derive(Clone, Copy)]
struct Chooser<'a> {
    program: &'a Program,
    dependencies: &'a Dependencies,
}

impl<'a> Chooser<'a> {
    fn rules(self, relation: RelationId) -> impl Iterator<Item = (RuleId, &'a Rule)> + Clone {
        self.dependencies.rules.of(relation).iter().map(move |&it| (it, &self.program.rules[it]))
    }

    fn is_recursive(self, relation: RelationId, read: RelationId) -> bool {
        let components = &self.dependencies.components.of;
        components[relation] == components[read]
    }

    /// For a relation that is looked up by these columns.
    fn closure(
        self,
        relation: RelationId,
        columns: &[u32],
        allows_classes: bool,
    ) -> Option<Rewrite> {
        let rules = self.rules(relation);
        let (rule, shape) = rules.clone().find_map(|(id, it)| Some((id, Transitivity::of(it)?)))?;
        let (mut is_symmetric, mut are_links_settled) = (false, true);
        for (_, other) in rules.filter(|it| it.0 != rule) {
            is_symmetric |= shape.is_symmetry(other);
            body::each_atom(&other.body, &mut |atom, _| {
                are_links_settled &=
                    shape.is_symmetry(other) || !self.is_recursive(relation, atom.relation);
            });
        }
        let Rule { head, body, .. } = &self.program.rules[rule];
        if allows_classes
            && is_symmetric
            && are_links_settled
            && (head.terms.len(), body.len()) == (2, 2)
        {
            return Some(Rewrite::Classes { rule, roots: Rows::default() });
        }
        // The atom that stays recursive must hand on the head's own key.
        let is_backward =
            columns.contains(&(shape.to as u32)) && !columns.contains(&(shape.from as u32));
        Some(Rewrite::Linear { rule, link: shape.atoms[usize::from(!is_backward)] })
    }

    /// For a relation that is looked up by these columns alone, and so passes answers on in the others.
    fn tail_calls(self, root: RelationId, columns: &[u32]) -> Option<Rewrite> {
        let arity = self.program.relations[root].arity;
        let passed = Vec::from_iter((0..arity).filter(|it| !columns.contains(it)));
        (!columns.is_empty() && !passed.is_empty()).then_some(())?;
        let (mut members, mut next, mut makes_keys) = (vec![(root, passed)], 0, false);
        while let Some((relation, passed)) = members.get(next).cloned() {
            for (_, rule) in self.rules(relation) {
                (rule.body.len() < LONGEST_PASSING_BODY / 2 && rule.locals == 0).then_some(())?;
                for (_, atom) in body::positive(&rule.body) {
                    let column = |&it: &u32| {
                        (0..)
                            .zip(&atom.terms)
                            .find(|term| *term.1 == rule.head.terms[it as usize])
                            .map(|it| it.0)
                    };
                    let callee: Option<Member> = passed
                        .iter()
                        .map(column)
                        .collect::<Option<_>>()
                        .map(|it| (atom.relation, it));
                    let callee = callee.filter(|it| {
                        self.is_recursive(root, it.0)
                            && tail_call(rule, &passed, std::slice::from_ref(it)).is_some()
                    });
                    makes_keys |= callee.is_some() && *atom != rule.head;
                    if let Some(callee) =
                        callee.filter(|new| members.iter().all(|it| it.0 != new.0))
                    {
                        members.push(callee);
                    }
                }
            }
            next += 1;
        }
        let fits = |it: &Member| {
            self.program.relations[it.0].arity as usize <= MAX_ARITY / 2
                && self.rules(it.0).all(|(_, rule)| is_safe_without_call(rule, &it.1, &members))
        };
        let is_useful = makes_keys && members.len() <= MAX_REWRITES && members.iter().all(fits);
        is_useful.then_some(Rewrite::TailCalls { members })
    }
}

/// Whether the rest of the body binds all but the answers, if the rule has a tail call.
fn is_safe_without_call(rule: &Rule, passed: &[u32], members: &[Member]) -> bool {
    let Some((position, _)) = tail_call(rule, passed, members) else { return true };
    let mut rest: Vec<Literal> = rule.body.clone();
    rest.remove(position);
    let order = Ordering::new(&Query::new(&rest, body::width(rule), &[]), false)
        .finish(|_, position, _| position);
    let mut bound = Bound::new(body::width(rule), &[]);
    order.iter().for_each(|&it| bound.pass(&rest[it as usize]));
    let is_answer = |term: Term| passed.iter().any(|&it| rule.head.terms[it as usize] == term);
    order.len() == rest.len()
        && body::all_variables(rule).into_iter().all(|it| bound.has(it) || is_answer(it))
}
