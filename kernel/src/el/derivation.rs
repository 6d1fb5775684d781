//! The rules of a derivation: a function for each that is more than a line. Every one is drawn on its variant of [`Step`].

use whycert_certs::StepId;
use whycert_certs::el::{
    Back, Concept, ConceptId, Evidence, NOTHING, Part, PartId, RoleId, Step, THING,
};

use super::tables::{Concepts, Tables};
use crate::failure::Cause::{WrongConcept, WrongPart, WrongPremise};
use crate::failure::{Cause, Culprit, Result, at, earlier, id, require};
use crate::work::{Meter, Work};
use Conclusion::{Exists, Link, Sub};

/// What a step of an EL derivation concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conclusion {
    /// `X ⊑ C`
    Sub(ConceptId, ConceptId),
    /// `X ⊑ ∃r.Y`
    Link(ConceptId, RoleId, ConceptId),
    /// `X` is not empty.
    Exists(ConceptId),
}

/// A conclusion that is true in every model in which the supposed concept is not empty.
pub(super) type Derived = (Conclusion, Option<ConceptId>);

/// The inclusion that this proves outright: an empty `X` is below everything.
pub(super) fn inclusion(derived: &Derived) -> Option<(ConceptId, ConceptId)> {
    match *derived {
        (Sub(sub, sup), supposed) if supposed.is_none_or(|it| it == sub) => Some((sub, sup)),
        _ => None,
    }
}

pub(super) fn replay(tables: &Tables, evidence: &Evidence, work: &Work) -> Result<Vec<Derived>> {
    id(evidence.steps.len())?;
    let mut concepts = tables.concepts.clone();
    for &concept in &evidence.concepts {
        use Concept::{And, HasSelf, Only, Some};
        require(matches!(concept, And(..) | Some(..) | HasSelf(_) | Only(..)), WrongConcept)?;
        concepts.push(concept, &tables.roles)?;
    }
    let derived = Vec::with_capacity(evidence.steps.len());
    let mut replay = Replay { tables, concepts, derived, supposed: None, meter: work.meter() };
    for (position, &step) in StepId::all().zip(&evidence.steps) {
        let conclusion = replay.step(step).map_err(|it| it.blaming(Culprit::Step(position)))?;
        replay.derived.push((conclusion, replay.supposed.take()));
    }
    Ok(replay.derived)
}

struct Replay<'a> {
    tables: &'a Tables<'a>,
    concepts: Concepts,
    derived: Vec<Derived>,
    /// The supposition of the premises that the current step has cited so far.
    supposed: Option<ConceptId>,
    meter: Meter<'a>,
}

impl<'a> Replay<'a> {
    fn step(&mut self, step: Step) -> Result<Conclusion> {
        match step {
            Step::Reflexivity(x) => self.concepts.get(x).map(|_| Sub(x, x)),
            Step::Top(x) => Ok(Sub(x, self.concepts.top(x)?)),
            Step::Told(p, part) => self.told(p, part),
            Step::Transitivity(p, q) => self.transitivity(p, q),
            Step::AndLeft(p) => self.conjunction(p).map(|(x, left, _)| Sub(x, left)),
            Step::AndRight(p) => self.conjunction(p).map(|(x, _, right)| Sub(x, right)),
            Step::AndIntro(p, q, and) => self.and_intro(p, q, and),
            Step::SomeIntro(p, q, some) => self.some_intro(p, q, some),
            Step::Widen(p, q) => self.widen(p, q).map(|(x, r, c)| Link(x, r, c)),
            Step::SubRole(p, part) => self.sub_role(p, part),
            Step::Chain(p, q, part) => self.chain(p, q, part),
            Step::Disjoint(p, q, part) => self.disjoint(p, q, part),
            Step::EmptySuccessor(p, q) => self.empty_successor(p, q),
            Step::Empty(p, c) => self.empty(p, c),
            Step::Range(part, only) => self.range(part, only),
            Step::OnlySubRole(p, part, only) => self.only_sub_role(p, part, only),
            Step::OnlyChain(p, part, only) => self.only_chain(p, part, only),
            Step::Narrow(p, q, and) => self.narrow(p, q, and),
            Step::Functional(p, part, only) => self.functional(p, part, only),
            Step::SelfLink(p) => self.has_self(p).map(|(x, r)| Link(x, r, x)),
            Step::SelfSubRole(p, part, c) => self.self_sub_role(p, part, c),
            Step::SelfChain(p, part, c) => self.self_chain(p, part, c),
            Step::SelfOnly(p, q) => self.self_only(p, q),
            Step::SelfIntro(p, q, c) => self.self_intro(p, q, c),
            Step::Suppose(x) => self.suppose(x),
            Step::Inhabited(x) => self.inhabited(x),
            Step::Successor(p, q) => self.successor(p, q),
            Step::Merge(p, q) => self.merge(p, q),
            Step::Contradiction(p, q, c) => self.contradiction(p, q, c),
            Step::Universal(p, part, x) => self.universal(p, part, x),
            Step::Key(p, q, part) => self.key(p, q, part),
        }
    }

    fn told(&mut self, p: Back, part: PartId) -> Result<Conclusion> {
        let (x, c) = self.sub(p)?;
        let &Part::Sub(sub, sup) = self.part(part)? else { return Err(WrongPart.into()) };
        require(sub == c, WrongPart).map(|()| Sub(x, sup))
    }

    fn transitivity(&mut self, p: Back, q: Back) -> Result<Conclusion> {
        let (x, c) = self.sub(p)?;
        match self.premise(q)? {
            Sub(sub, d) if sub == c => Ok(Sub(x, d)),
            Link(sub, r, y) if sub == c => Ok(Link(x, r, y)),
            _ => Err(WrongPremise.into()),
        }
    }

    fn and_intro(&mut self, p: Back, q: Back, and: ConceptId) -> Result<Conclusion> {
        let (x, c) = self.sub(p)?;
        let d = self.sub_of(x, q)?;
        Ok(Sub(x, self.named(and, Concept::And(c, d))?))
    }

    fn some_intro(&mut self, p: Back, q: Back, some: ConceptId) -> Result<Conclusion> {
        let (x, r, c) = self.widen(p, q)?;
        Ok(Sub(x, self.named(some, Concept::Some(r, c))?))
    }

    fn widen(&mut self, p: Back, q: Back) -> Result<(ConceptId, RoleId, ConceptId)> {
        let (x, r, y) = self.link(p)?;
        Ok((x, r, self.sub_of(y, q)?))
    }

    fn sub_role(&mut self, p: Back, part: PartId) -> Result<Conclusion> {
        let (x, r, y) = self.link(p)?;
        Ok(Link(x, self.role_above(r, part)?, y))
    }

    fn chain(&mut self, p: Back, q: Back, part: PartId) -> Result<Conclusion> {
        let (x, r, y) = self.link(p)?;
        let (s, z) = self.link_of(y, q)?;
        Ok(Link(x, self.chained(r, s, part)?, z))
    }

    fn disjoint(&mut self, p: Back, q: Back, part: PartId) -> Result<Conclusion> {
        let (x, c) = self.sub(p)?;
        let d = self.sub_of(x, q)?;
        require(c != d, WrongPremise)?;
        let Part::Disjoint(members) = self.part(part)? else { return Err(WrongPart.into()) };
        require([c, d].iter().all(|it| members.binary_search(it).is_ok()), WrongPart)?;
        Ok(Sub(x, NOTHING))
    }

    fn empty_successor(&mut self, p: Back, q: Back) -> Result<Conclusion> {
        let (x, _, c) = self.widen(p, q)?;
        require(c == NOTHING, WrongPremise).map(|()| Sub(x, NOTHING))
    }

    fn empty(&mut self, p: Back, c: ConceptId) -> Result<Conclusion> {
        let (x, bottom) = self.sub(p)?;
        require(bottom == NOTHING, WrongPremise)?;
        self.concepts.get(c).map(|_| Sub(x, c))
    }

    fn range(&mut self, part: PartId, only: ConceptId) -> Result<Conclusion> {
        let &Part::Range(r, c) = self.part(part)? else { return Err(WrongPart.into()) };
        Ok(Sub(THING, self.named(only, Concept::Only(r, c))?))
    }

    fn only_sub_role(&mut self, p: Back, part: PartId, only: ConceptId) -> Result<Conclusion> {
        let (x, s, c) = self.only(p)?;
        let &Part::SubRole(r, sup) = self.part(part)? else { return Err(WrongPart.into()) };
        require(sup == s, WrongPart)?;
        Ok(Sub(x, self.named(only, Concept::Only(r, c))?))
    }

    fn only_chain(&mut self, p: Back, part: PartId, only: ConceptId) -> Result<Conclusion> {
        let (x, t, c) = self.only(p)?;
        let Concept::Only(r, inner) = self.concepts.get(only)? else {
            return Err(WrongConcept.into());
        };
        let Concept::Only(s, last) = self.concepts.get(inner)? else {
            return Err(WrongConcept.into());
        };
        require(last == c, WrongConcept)?;
        require(self.chained(r, s, part)? == t, WrongPart).map(|()| Sub(x, only))
    }

    fn narrow(&mut self, p: Back, q: Back, and: ConceptId) -> Result<Conclusion> {
        let (x, r, y) = self.link(p)?;
        let c = self.only_of(x, r, q)?;
        Ok(Link(x, r, self.named(and, Concept::And(y, c))?))
    }

    fn functional(&mut self, p: Back, part: PartId, only: ConceptId) -> Result<Conclusion> {
        let (x, d, y) = self.link(p)?;
        require(self.part(part)? == &Part::Functional(d), WrongPart)?;
        Ok(Sub(x, self.named(only, Concept::Only(d, y))?))
    }

    fn self_sub_role(&mut self, p: Back, part: PartId, c: ConceptId) -> Result<Conclusion> {
        let (x, r) = self.has_self(p)?;
        Ok(Sub(x, self.named(c, Concept::HasSelf(self.role_above(r, part)?))?))
    }

    fn self_chain(&mut self, p: Back, part: PartId, c: ConceptId) -> Result<Conclusion> {
        let (x, left, right) = self.conjunction(p)?;
        let (Concept::HasSelf(r), Concept::HasSelf(s)) =
            (self.concepts.get(left)?, self.concepts.get(right)?)
        else {
            return Err(WrongPremise.into());
        };
        Ok(Sub(x, self.named(c, Concept::HasSelf(self.chained(r, s, part)?))?))
    }

    fn self_only(&mut self, p: Back, q: Back) -> Result<Conclusion> {
        let (x, r) = self.has_self(p)?;
        Ok(Sub(x, self.only_of(x, r, q)?))
    }

    fn self_intro(&mut self, p: Back, q: Back, c: ConceptId) -> Result<Conclusion> {
        let (x, r, a) = self.link(p)?;
        require(self.sub_of(x, q)? == a && self.concepts.is_nominal(a), WrongPremise)?;
        Ok(Sub(x, self.named(c, Concept::HasSelf(r))?))
    }

    fn suppose(&mut self, x: ConceptId) -> Result<Conclusion> {
        self.supposed = Some(x);
        self.concepts.get(x).map(|_| Exists(x))
    }

    fn inhabited(&mut self, x: ConceptId) -> Result<Conclusion> {
        require(x == THING || self.concepts.is_nominal(x), WrongConcept).map(|()| Exists(x))
    }

    fn successor(&mut self, p: Back, q: Back) -> Result<Conclusion> {
        let x = self.exists(p)?;
        self.link_of(x, q).map(|(_, y)| Exists(y))
    }

    fn merge(&mut self, p: Back, q: Back) -> Result<Conclusion> {
        let x = self.exists(p)?;
        let a = self.sub_of(x, q)?;
        require(self.concepts.is_nominal(a), WrongPremise).map(|()| Sub(a, x))
    }

    fn contradiction(&mut self, p: Back, q: Back, c: ConceptId) -> Result<Conclusion> {
        let x = self.exists(p)?;
        require(self.sub_of(x, q)? == NOTHING, WrongPremise)?;
        self.concepts.get(c).map(|_| Sub(c, NOTHING))
    }

    fn universal(&mut self, p: Back, part: PartId, x: ConceptId) -> Result<Conclusion> {
        let y = self.exists(p)?;
        let &Part::Universal(r) = self.part(part)? else { return Err(WrongPart.into()) };
        require(self.concepts.top(y)? == THING, WrongPremise)?;
        require(self.concepts.top(x)? == THING, WrongConcept).map(|()| Link(x, r, y))
    }

    fn key(&mut self, p: Back, q: Back, part: PartId) -> Result<Conclusion> {
        let ((a, mut shared), (b, same)) = (self.sub(p)?, self.sub(q)?);
        let named = self.concepts.is_named(a) && self.concepts.is_named(b);
        require(named && shared == same, WrongPremise)?;
        let Part::Key(keyed, roles) = self.part(part)? else { return Err(WrongPart.into()) };
        self.meter.spend(roles.len())?;
        for &role in roles.iter().rev() {
            let Concept::And(rest, last) = self.concepts.get(shared)? else {
                return Err(WrongPremise.into());
            };
            let Concept::Some(r, value) = self.concepts.get(last)? else {
                return Err(WrongPremise.into());
            };
            require(r == role && self.concepts.is_named(value), WrongPremise)?;
            shared = rest;
        }
        require(shared == *keyed, WrongPremise).map(|()| Sub(a, b))
    }

    /// The only way to a premise, so that no supposition is forgotten.
    #[inline]
    fn premise(&mut self, back: Back) -> Result<Conclusion> {
        let (conclusion, supposed) = self.derived[earlier(self.derived.len(), back)?];
        if let Some(supposed) = supposed {
            require(*self.supposed.get_or_insert(supposed) == supposed, Cause::TwoSuppositions)?;
        }
        Ok(conclusion)
    }

    #[inline]
    fn sub(&mut self, back: Back) -> Result<(ConceptId, ConceptId)> {
        let Sub(x, c) = self.premise(back)? else { return Err(WrongPremise.into()) };
        Ok((x, c))
    }

    #[inline]
    fn sub_of(&mut self, x: ConceptId, back: Back) -> Result<ConceptId> {
        let (sub, c) = self.sub(back)?;
        require(sub == x, WrongPremise).map(|()| c)
    }

    fn exists(&mut self, back: Back) -> Result<ConceptId> {
        let Exists(x) = self.premise(back)? else { return Err(WrongPremise.into()) };
        Ok(x)
    }

    fn link(&mut self, back: Back) -> Result<(ConceptId, RoleId, ConceptId)> {
        if let Link(x, r, y) = self.premise(back)? {
            return Ok((x, r, y));
        }
        let (x, Concept::Some(r, y)) = self.form(back)? else { return Err(WrongPremise.into()) };
        Ok((x, r, y))
    }

    fn link_of(&mut self, x: ConceptId, back: Back) -> Result<(RoleId, ConceptId)> {
        let (sub, r, y) = self.link(back)?;
        require(sub == x, WrongPremise).map(|()| (r, y))
    }

    fn form(&mut self, back: Back) -> Result<(ConceptId, Concept)> {
        let (x, c) = self.sub(back)?;
        Ok((x, self.concepts.get(c)?))
    }

    fn conjunction(&mut self, back: Back) -> Result<(ConceptId, ConceptId, ConceptId)> {
        let (x, Concept::And(c, d)) = self.form(back)? else { return Err(WrongPremise.into()) };
        Ok((x, c, d))
    }

    fn has_self(&mut self, back: Back) -> Result<(ConceptId, RoleId)> {
        let (x, Concept::HasSelf(r)) = self.form(back)? else { return Err(WrongPremise.into()) };
        Ok((x, r))
    }

    fn only(&mut self, back: Back) -> Result<(ConceptId, RoleId, ConceptId)> {
        let (x, Concept::Only(r, c)) = self.form(back)? else { return Err(WrongPremise.into()) };
        Ok((x, r, c))
    }

    /// For an `x` that has an `r`-successor, and so holds objects alone.
    fn only_of(&mut self, x: ConceptId, r: RoleId, back: Back) -> Result<ConceptId> {
        let (sub, role, c) = self.only(back)?;
        require((sub == x || sub == THING) && role == r, WrongPremise).map(|()| c)
    }

    fn part(&self, part: PartId) -> Result<&'a Part> {
        Ok(&at(&self.tables.parts, part)?.0)
    }

    fn role_above(&self, r: RoleId, part: PartId) -> Result<RoleId> {
        let &Part::SubRole(sub, sup) = self.part(part)? else { return Err(WrongPart.into()) };
        require(sub == r, WrongPart).map(|()| sup)
    }

    fn chained(&self, r: RoleId, s: RoleId, part: PartId) -> Result<RoleId> {
        let &Part::Chain(first, second, t) = self.part(part)? else { return Err(WrongPart.into()) };
        require((first, second) == (r, s), WrongPart).map(|()| t)
    }

    fn named(&self, name: ConceptId, concept: Concept) -> Result<ConceptId> {
        require(self.concepts.get(name)? == concept, WrongConcept).map(|()| name)
    }
}
