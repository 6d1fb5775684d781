//! Goals as inclusions.

use whycert_certs::dl::{Concept, Goal, Part, Role, Sort};

use super::axiom::Said;
use super::{NOTHING, Reduced, Reducer, THING};
use crate::owl::reduce::statement::Statement;
use crate::owl::{Kind, Op, TermId};

/// The most pairs that the disjointness goals may have together, though each may always have a few.
const MAX_PAIRS: usize = 1 << 20;
const FEW_PAIRS: usize = 16;

type Inclusions = Vec<(Reduced, Reduced)>;

impl Reducer {
    pub(super) fn reduce_goals(&mut self, goals: &[TermId]) {
        let has_rules = self.ontology.parts.iter().any(|it| matches!(it.0, Part::Rule(..)));
        let mut room = MAX_PAIRS;
        for &goal in goals {
            let (inclusions, mut exact) = match self.inclusions(goal, room.max(FEW_PAIRS)) {
                Some(all) if all.is_empty() => (vec![(THING, THING)], true),
                Some(all) => (
                    all.iter().map(|(sub, sup)| (sub.expression, sup.expression)).collect(),
                    all.iter().all(|(sub, sup)| sub.within && sup.covers),
                ),
                None => (vec![(THING, NOTHING)], false),
            };
            // Rules do not apply to an individual that only a goal names, though they should.
            self.tables.terms.for_each_leaf(goal, &mut |leaf| {
                let is_individual = self.tables.terms.op(leaf) == Op::NamedIndividual;
                exact &= !(has_rules && is_individual && self.named(leaf).is_none());
            });
            room = room.saturating_sub(inclusions.len());
            self.ontology.goals.push(Goal { inclusions, exact });
        }
    }

    /// None if the goal has no reduction.
    fn inclusions(&mut self, goal: TermId, room: usize) -> Option<Inclusions> {
        // A goal's anonymous individuals mean "something", unlike those of the ontology.
        if !self.terms().anonymous_in(goal).is_empty() || self.terms().op(goal) == Op::DLSafeRule {
            return None;
        }
        let mut all = Vec::new();
        match self.said(goal) {
            Said::Statements(statements) => {
                for statement in statements {
                    all.extend(self.question(statement, room)?);
                }
            }
            Said::DisjointRoles(members) => {
                for [one, other] in pairs(&self.roles_of(&members)?, room)? {
                    let both = self.fresh_role(self.ontology.properties[one.property() as usize]);
                    self.add(Part::Chain(vec![both], one), None);
                    self.add(Part::Chain(vec![both], other), None);
                    let has_both = self.some(both, self.range_of(both));
                    all.push((Reduced::exact(has_both), Reduced::exact(NOTHING)));
                }
            }
            Said::Rule(..) | Said::Unsupported => return None,
        }
        Some(all)
    }

    fn question(&mut self, statement: Statement, room: usize) -> Option<Inclusions> {
        let [thing, nothing] = [THING, NOTHING].map(Reduced::exact);
        Some(vec![match statement {
            Statement::Sub(sub, sup) if self.terms().op(sub).kind() == Kind::Range => {
                let (role, sub, outside) =
                    (self.fresh_role(Sort::Data), self.expression(sub), self.outside(sup));
                let between = self.and([sub, outside]);
                (Reduced { expression: self.some(role, between.expression), ..between }, nothing)
            }
            Statement::Sub(sub, sup) => (self.expression(sub), self.expression(sup)),
            Statement::Disjoint(members) => {
                let pairs = pairs(&self.expressions(&members), room)?;
                return Some(pairs.into_iter().map(|pair| (self.and(pair), nothing)).collect());
            }
            Statement::SubRole(sub, sup) => {
                let name = self.terms().leaf(Op::Text, "?X");
                let target = Reduced::exact(self.name(Concept::StandIn, name));
                let mut links = self.tables.links(sub).into_iter().rev();
                let path = links.try_fold(target, |rest, link| self.at_least(1, link, rest))?;
                (path, self.at_least(1, sup, target)?)
            }
            Statement::Range(role, filler) => {
                let outside = self.outside(filler);
                (self.at_least(1, role, outside)?, nothing)
            }
            Statement::Functional(role) => (thing, self.at_most_one(role)?),
            Statement::Key(..) => return None,
        }])
    }

    fn fresh_role(&mut self, sort: Sort) -> Role {
        let name = self.terms().leaf(Op::Text, "?u");
        self.property(sort, name)
    }
}

/// Each member with each later one, unless those are more than `room`.
fn pairs<T: Copy>(members: &[T], room: usize) -> Option<Vec<[T; 2]>> {
    let with_later = |(at, &one)| members[at + 1..].iter().map(move |&other| [one, other]);
    (members.len().saturating_pow(2) / 2 <= room)
        .then(|| members.iter().enumerate().flat_map(with_later).collect())
}
