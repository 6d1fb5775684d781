//! Goals as inclusions.

use whycert_certs::el::{Concept, ConceptId, Goal, NOTHING, Questions, RoleId, Sort, THING};

use super::statement::Statement;
use super::{Reduced, Tables};
use crate::owl::{Kind, Op, TermId, functional};

/// The most inclusions that the goals may have together, though each may always have a few.
/// Disjointness needs one for each pair.
const MAX_INCLUSIONS: usize = 1 << 20;
const FEW_INCLUSIONS: usize = 16;

/// The inclusions of one goal.
struct Inclusions {
    pairs: Vec<(ConceptId, ConceptId)>,
    exact: bool,
    /// How many the goal may have.
    room: usize,
}

impl Inclusions {
    /// An element that is in `sub` and not in `sup` must also be so by what they stand for.
    fn push(&mut self, sub: Reduced, sup: Reduced) {
        self.pairs.push((sub.id, sup.id));
        self.exact &= sub.within && sup.covers;
    }
}

impl Tables {
    /// The goals, which are canonical terms of this table, with what they add to it.
    pub fn reduce_goals(&mut self, goals: &[TermId]) -> Questions {
        let (concepts, roles) = (self.concepts.len(), self.roles.len());
        let mut room = MAX_INCLUSIONS;
        let reduce = |&goal: &TermId| {
            let goal = self.goal(goal, room.max(FEW_INCLUSIONS));
            room = room.saturating_sub(goal.inclusions.len());
            goal
        };
        let goals = goals.iter().map(reduce).collect();
        Questions { core: self.take_core(concepts, roles), goals }
    }

    fn goal(&mut self, goal: TermId, room: usize) -> Goal {
        let text = functional::write(&self.terms, goal).into();
        let mut statements = Vec::new();
        // A goal's anonymous individuals mean "something", unlike those of the ontology.
        let reducible = self.terms.anonymous_in(goal).is_empty()
            && self.statements(goal, &mut statements)
            && statements.iter().all(|it| match it {
                Statement::Disjoint(members) => members.len().saturating_pow(2) / 2 <= room,
                _ => true,
            });
        if !reducible {
            return Goal { text, inclusions: vec![(THING, NOTHING)], exact: false };
        }
        let mut out = Inclusions { pairs: Vec::new(), exact: true, room };
        for statement in statements {
            self.question(statement, &mut out);
        }
        if out.pairs.is_empty() {
            out.pairs.push((THING, THING));
        }
        Goal { text, inclusions: out.pairs, exact: out.exact }
    }

    fn question(&mut self, statement: Statement, out: &mut Inclusions) {
        match statement {
            Statement::Sub(sub, sup) if self.terms.op(sub).kind() == Kind::Range => {
                let role = self.fresh_role(Sort::Data);
                let (sub, sup) = (self.concept(sub), self.concept(sup));
                out.push(self.reaching(role, sub), self.reaching(role, sup));
            }
            Statement::Sub(sub, sup) => {
                let (mut cases, mut demands) = (Vec::new(), Vec::new());
                self.cases(sub, &mut cases);
                self.demands(sup, &mut demands);
                if cases.len().saturating_mul(demands.len())
                    > out.room.saturating_sub(out.pairs.len())
                {
                    return out.push(self.concept(sub), self.concept(sup));
                }
                for case in cases {
                    for &(also, demand) in &demands {
                        out.push(also.map_or(case, |also| self.both(case, also)), demand);
                    }
                }
            }
            Statement::Disjoint(members) => {
                let members: Vec<_> = members.iter().map(|&it| self.concept(it)).collect();
                for (position, &one) in members.iter().enumerate() {
                    for &other in &members[position + 1..] {
                        out.push(self.both(one, other), Reduced::exact(NOTHING));
                    }
                }
            }
            Statement::SubRole(sub, sup) => {
                let target = self.fresh_set(sup, "?X");
                let mut path = target;
                for link in self.links(sub).into_iter().rev() {
                    let link = self.role(link);
                    path = self.reaching(link, path);
                }
                let sup = self.role(sup);
                out.push(path, self.reaching(sup, target));
            }
            Statement::Range(role, filler) => {
                let target = self.fresh_set(role, "?X");
                let (role, mut demands) = (self.role(role), Vec::new());
                self.demands(filler, &mut demands);
                for (also, demand) in demands {
                    let target = also.map_or(target, |also| self.both(target, also));
                    let (sub, narrowed) = (self.reaching(role, target), self.both(target, demand));
                    out.push(sub, self.reaching(role, narrowed));
                }
            }
            Statement::Functional(role) => {
                let [one, other] = ["?X", "?Y"].map(|name| self.fresh_set(role, name));
                let role = self.role(role);
                let (to_one, to_other) = (self.reaching(role, one), self.reaching(role, other));
                let (sub, same) = (self.both(to_one, to_other), self.both(one, other));
                out.push(sub, self.reaching(role, same));
            }
            Statement::Key(class, roles) => self.key_question(class, &roles, out),
        }
    }

    /// `{a} ⊓ K ⊓ ∃u.({b} ⊓ K) ⊑ {b}`, where `K` is the class with a fresh value for each role.
    fn key_question(&mut self, class: TermId, roles: &[TermId], out: &mut Inclusions) {
        let mut keyed = self.concept(class);
        for (position, &role) in roles.iter().enumerate() {
            let data = self.terms.op(role) == Op::DataProperty;
            let kind = if data { Concept::Value } else { Concept::Individual };
            let value = self.fresh(kind, &format!("?v{}", position + 1));
            let role = self.role(role);
            let has_value = self.reaching(role, value);
            keyed = self.both(keyed, has_value);
        }
        let [one, other] = ["?a", "?b"].map(|name| self.fresh(Concept::Individual, name));
        let [here, there] = [one, other].map(|individual| self.both(individual, keyed));
        let role = self.fresh_role(Sort::Object);
        let elsewhere = self.reaching(role, there);
        out.push(self.both(here, elsewhere), other);
    }

    /// Concepts whose union is the left side.
    fn cases(&mut self, sub: TermId, out: &mut Vec<Reduced>) {
        match self.terms.op(sub) {
            Op::ObjectUnionOf | Op::ObjectOneOf | Op::DataUnionOf | Op::DataOneOf => {
                self.terms.args(sub).to_vec().into_iter().for_each(|it| self.cases(it, out));
            }
            _ => out.push(self.concept(sub)),
        }
    }

    /// What the right side asks for: pairs of a concept to add to the left, and one to derive.
    fn demands(&mut self, sup: TermId, out: &mut Vec<(Option<Reduced>, Reduced)>) {
        let whole = self.concept(sup);
        if whole.covers {
            out.push((None, whole));
        } else if let Some(inner) = self.complemented(sup) {
            let mut cases = Vec::new();
            self.cases(inner, &mut cases);
            out.extend(cases.into_iter().map(|it| (Some(it), Reduced::exact(NOTHING))));
        } else if matches!(self.terms.op(sup), Op::ObjectIntersectionOf | Op::DataIntersectionOf) {
            self.terms.args(sup).to_vec().into_iter().for_each(|it| self.demands(it, out));
        } else {
            out.push((None, whole));
        }
    }

    /// A fresh set of the sort that the property leads to.
    fn fresh_set(&mut self, role: TermId, name: &str) -> Reduced {
        let data = self.terms.op(role) == Op::DataProperty;
        self.fresh(if data { Concept::Datatype } else { Concept::StandIn }, name)
    }

    /// A name of which nothing is said, so that all goals can share it. Data names have a prime.
    fn fresh(&mut self, concept: Concept, name: &str) -> Reduced {
        let prime = if matches!(concept, Concept::Datatype | Concept::Value) { "'" } else { "" };
        let term = self.terms.leaf(Op::Text, &format!("{name}{prime}"));
        self.recall(term).unwrap_or_else(|| {
            let id = self.name(concept, term);
            self.remember(term, Reduced::exact(id))
        })
    }

    fn fresh_role(&mut self, sort: Sort) -> Reduced<RoleId> {
        let term = self.terms.leaf(Op::Text, if sort == Sort::Data { "?d" } else { "?u" });
        self.recall(term).unwrap_or_else(|| {
            let id = self.new_role(sort, term);
            self.remember(term, Reduced::exact(id))
        })
    }
}
