//! Turns the reasons of a saturation into the kernel's steps.

use rustc_hash::{FxHashMap, FxHashSet};
use whycert_certs::StepId;
use whycert_certs::el::{Back, Concept, ConceptId, Part, PartId, RoleId, Step};

use super::concepts::Concepts;
use super::constraints::Restriction;
use super::facts::{FactId, Kind, NO_CONCEPT, Rule};
use super::index::Index;
use super::store::{ContextId, Store};

const NO_STEP: StepId = StepId::MAX;

/// The steps of a certificate, and the concepts that they name.
pub struct Derivation {
    pub steps: Vec<Step>,
    pub concepts: Concepts,
}

/// The seeds that the subjects of the contexts mention.
pub enum Seeds {
    All,
    /// These alone, so that a proof cites no range that it has no use for.
    Only(FxHashSet<(ContextId, ConceptId)>),
}

/// Writes the steps for facts of one saturation, each at most once.
pub struct Writer<'a> {
    index: &'a Index<'a>,
    pub store: &'a Store,
    out: &'a mut Derivation,
    seeds: &'a Seeds,
    /// Seeds that were needed but are not in `seeds`. If there are any, the steps are void.
    pub missing: Vec<(ContextId, ConceptId)>,
    /// The step of each fact, or [`NO_STEP`].
    written: Vec<StepId>,
    /// Steps that stand for no fact, with absolute positions in place of distances.
    shared: FxHashMap<Step, StepId>,
    paths: FxHashMap<(RoleId, RoleId), Vec<PartId>>,
    /// The certificate's ids for the saturation's further concepts.
    renamed: FxHashMap<ConceptId, ConceptId>,
    stack: Vec<FactId>,
}

impl<'a> Writer<'a> {
    pub fn new(
        index: &'a Index<'a>,
        store: &'a Store,
        seeds: &'a Seeds,
        out: &'a mut Derivation,
    ) -> Writer<'a> {
        Writer {
            index,
            store,
            out,
            seeds,
            missing: Vec::new(),
            written: vec![NO_STEP; store.facts.len() as usize],
            shared: FxHashMap::default(),
            paths: FxHashMap::default(),
            renamed: FxHashMap::default(),
            stack: Vec::new(),
        }
    }

    /// Makes room for so many more steps.
    pub fn reserve(&mut self, steps: usize) {
        self.out.steps.reserve(steps);
    }

    fn is_written(&self, fact: FactId) -> bool {
        self.written[fact as usize] != NO_STEP
    }

    /// The step that concludes the fact, after those that it needs.
    pub fn fact(&mut self, goal: FactId) -> StepId {
        self.stack.push(goal);
        while let Some(&fact) = self.stack.last() {
            let height = self.stack.len();
            if !self.is_written(fact) {
                let premises = self.store.facts.reason(fact).premises();
                for premise in premises.chain(self.constraint_premises(fact)) {
                    if !self.is_written(premise) {
                        self.stack.push(premise);
                    }
                }
                if self.stack.len() > height {
                    self.stack[height..].reverse();
                    continue;
                }
                self.written[fact as usize] = self.write(fact);
            }
            self.stack.pop();
        }
        self.written[goal as usize]
    }

    /// Concludes the fact `X ⊑ D` from the step for `X ⊑ C` and the written fact `C ⊑ D`.
    pub fn shortcut(&mut self, fact: FactId, lower: StepId, upper: FactId) {
        if !self.is_written(fact) {
            let upper = self.written[upper as usize];
            let step = Step::Transitivity(self.back(lower), self.back(upper));
            self.written[fact as usize] = self.push(step);
        }
    }

    /// Concludes `X ⊑ concept` from the step for `X ⊑ ⊥`.
    pub fn anything(&mut self, empty: StepId, concept: ConceptId) -> StepId {
        self.push(Step::Empty(self.back(empty), concept))
    }

    /// Concludes `concept ⊑ ⊥` from the fact that `Thing` or a nominal is empty.
    pub fn contradiction(&mut self, empty: FactId, concept: ConceptId) -> StepId {
        let inhabited = self.store.context(self.store.owner(empty)).filler;
        let empty = self.fact(empty);
        let exists = self.share(NO_STEP, |_| Step::Inhabited(inhabited));
        self.push(Step::Contradiction(self.back(exists), self.back(empty), concept))
    }

    fn push(&mut self, step: Step) -> StepId {
        self.out.steps.push(step);
        StepId::from_index(self.out.steps.len() - 1)
    }

    /// How far before the next step this one is.
    fn back(&self, step: StepId) -> Back {
        (self.out.steps.len() as u32).wrapping_sub(step.0)
    }

    /// Writes a step that has at most one premise, unless it is there already.
    fn share(&mut self, premise: StepId, make: impl Fn(Back) -> Step) -> StepId {
        if let Some(&known) = self.shared.get(&make(premise.0)) {
            return known;
        }
        let step = self.push(make(self.back(premise)));
        self.shared.insert(make(premise.0), step);
        step
    }

    /// Writes the last step for a fact whose premises are written.
    fn write(&mut self, fact: FactId) -> StepId {
        let store = self.store;
        let (id, reason) = (store.facts.item(fact).concept(), store.facts.reason(fact));
        let (first, second) = (reason.first(), reason.second());
        let step_of = |fact: FactId| self.written.get(fact as usize).copied().unwrap_or(NO_STEP);
        let (one, other) =
            (step_of(first), if reason.premises().count() > 1 { step_of(second) } else { NO_STEP });
        let step = match reason.rule() {
            Rule::Same | Rule::Cite => return one,
            Rule::Seed => return self.seed(store.owner(fact), id),
            // Only its context matters to the rule that cites it.
            Rule::Top if store.facts.item(fact).kind() == Kind::Link => return StepId(0),
            Rule::Link => return self.narrow(fact, one),
            Rule::Top => Step::Top(self.subject(store.owner(fact))),
            Rule::Suppose => Step::Suppose(self.subject(store.owner(fact))),
            Rule::Inhabited => Step::Inhabited(self.subject(store.owner(fact))),
            Rule::Told => Step::Told(self.back(one), reason.part()),
            Rule::AndLeft => Step::AndLeft(self.back(one)),
            Rule::AndRight => Step::AndRight(self.back(one)),
            Rule::AndIntro => {
                let left = store.facts.item(first).concept();
                let is_in_order =
                    matches!(store.concepts.get(id), Concept::And(it, _) if it == left);
                let (left, right) = if is_in_order { (one, other) } else { (other, one) };
                Step::AndIntro(self.back(left), self.back(right), self.rename(id))
            }
            Rule::SomeIntro => {
                let link = self.lift(one, store.role_of(first), store.role_in(fact));
                Step::SomeIntro(self.back(link), self.back(other), self.rename(id))
            }
            Rule::Chain => {
                let chain = store.chains(&self.index.roles, [first, second, fact]).next();
                let chain = chain.expect("a chain made the link");
                let one = self.lift(one, store.role_of(first), chain.first);
                let other = self.lift(other, store.role_of(second), chain.second);
                Step::Chain(self.back(one), self.back(other), chain.part)
            }
            Rule::Disjoint => {
                let [left, right] = [first, second].map(|it| store.facts.item(it).concept());
                let part = self.index.separating(left, right).next().expect("a part gave ⊥");
                Step::Disjoint(self.back(one), self.back(other), part)
            }
            Rule::EmptySuccessor => Step::EmptySuccessor(self.back(one), self.back(other)),
            Rule::Functional => {
                let role = store.role_in(fact);
                let widened = self.push(Step::Widen(self.back(one), self.back(other)));
                let link = self.lift(widened, store.role_of(first), role);
                Step::Functional(
                    self.back(link),
                    self.index.functional.of(role)[0],
                    self.rename(id),
                )
            }
            Rule::SelfLink => Step::SelfLink(self.back(one)),
            Rule::SelfSubRole => Step::SelfSubRole(self.back(one), reason.part(), self.rename(id)),
            Rule::SelfChain => Step::SelfChain(self.back(one), reason.part(), self.rename(id)),
            Rule::SelfOnly => {
                let only = self.only(fact, id);
                Step::SelfOnly(self.back(one), self.back(only))
            }
            Rule::SelfIntro => {
                let (nominal, link) =
                    (self.share(one, Step::AndLeft), self.share(one, Step::AndRight));
                Step::SelfIntro(self.back(link), self.back(nominal), self.rename(id))
            }
            Rule::Successor => Step::Successor(self.back(one), self.back(other)),
            Rule::Merge => Step::Merge(self.back(one), self.back(other)),
            Rule::Inherit => Step::Transitivity(self.back(one), self.back(other)),
            Rule::Universal => {
                let entry = self.index.universal.iter().find(|it| it.0 == store.role_of(fact));
                let part = entry.expect("a universal role made the link").1;
                Step::Universal(self.back(other), part, self.subject(store.owner(fact)))
            }
            Rule::Key => {
                Step::Key(self.back(one), self.back(other), store.facts.reason(second).part())
            }
            Rule::Assumed => unreachable!("no claim rests on an assumption"),
        };
        self.push(step)
    }

    /// Takes a link by `role` up the hierarchy to `sup`.
    fn lift(&mut self, mut link: StepId, role: RoleId, sup: RoleId) -> StepId {
        if role != sup {
            let path = self.paths.entry((role, sup));
            for part in path.or_insert_with(|| self.index.roles.path(role, sup)).clone() {
                link = self.share(link, |link| Step::SubRole(link, part));
            }
        }
        link
    }

    /// The seeds that follow the filler in the context's subject.
    fn conjuncts(&self, id: ContextId) -> impl Iterator<Item = ConceptId> + use<'a> {
        let (context, seeds) = (self.store.context(id), self.seeds);
        let all = self.store.constraints.members(context.seeds).iter().map(|seed| seed.concept);
        all.filter(move |&seed| {
            seed != context.filler
                && match seeds {
                    Seeds::All => true,
                    Seeds::Only(used) => used.contains(&(id, seed)),
                }
        })
    }

    fn subject(&mut self, context: ContextId) -> ConceptId {
        let filler = self.store.context(context).filler;
        self.conjuncts(context).fold(filler, |subject, seed| self.conjoin(subject, seed))
    }

    fn conjoin(&mut self, subject: ConceptId, seed: ConceptId) -> ConceptId {
        let seed = self.rename(seed);
        self.out.concepts.intern(Concept::And(subject, seed))
    }

    /// Picks one conjunct out of the context's subject.
    fn seed(&mut self, context: ContextId, seed: ConceptId) -> StepId {
        let subject = self.subject(context);
        let filler = self.store.context(context).filler;
        if subject == filler && seed == filler {
            return self.push(Step::Reflexivity(subject));
        }
        let mut step = self.share(NO_STEP, |_| Step::Reflexivity(subject));
        for conjunct in self.conjuncts(context).collect::<Vec<_>>().into_iter().rev() {
            if conjunct == seed {
                return self.share(step, Step::AndRight);
            }
            step = self.share(step, Step::AndLeft);
        }
        if seed != filler {
            self.missing.push((context, seed));
        }
        step
    }

    /// Makes the link out of its existential, one seed of the target at a time.
    fn narrow(&mut self, link: FactId, mut step: StepId) -> StepId {
        let target = self.store.label_of(link).target;
        let mut subject = self.store.context(target).filler;
        for seed in self.conjuncts(target) {
            let only = self.only(link, seed);
            subject = self.conjoin(subject, seed);
            step = self.push(Step::Narrow(self.back(step), self.back(only), subject));
        }
        step
    }

    /// The `Only` facts that the fact rests on besides the operands of its reason.
    fn constraint_premises(&self, fact: FactId) -> Vec<FactId> {
        let source = |seed| self.origin(fact, seed).0;
        match self.store.facts.reason(fact).rule() {
            Rule::Link => {
                self.conjuncts(self.store.label_of(fact).target).filter_map(source).collect()
            }
            Rule::SelfOnly => source(self.store.facts.item(fact).concept()).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Why `inner` is passed along the role of the fact's premise: a range, or an earlier fact.
    fn origin(&self, fact: FactId, inner: ConceptId) -> (Option<FactId>, &'a Restriction) {
        let store = self.store;
        let role = store.role_in(store.facts.reason(fact).first());
        if let Some(range) = store.constraints.restriction(None, role, inner) {
            return (None, range);
        }
        let mut facts = store.all(store.owner(fact), Kind::Holds);
        facts
            .find_map(|(fact, only)| {
                Some((Some(fact), store.constraints.restriction(Some(only), role, inner)?))
            })
            .expect("a constraint of the context passed it on")
    }

    /// The step for `∀r.inner`, where `r` is the role of the fact's premise.
    fn only(&mut self, fact: FactId, inner: ConceptId) -> StepId {
        let (source, restriction) = self.origin(fact, inner);
        let (mut step, mut inner) = match source.map(|it| (it, self.store.concept_of(it))) {
            Some((fact, Concept::Only(_, inner))) => {
                (self.written[fact as usize], self.rename(inner))
            }
            _ => (NO_STEP, NO_CONCEPT),
        };
        for &part in &restriction.parts {
            let concepts = &mut self.out.concepts;
            step = match *self.index.part(part) {
                Part::Range(role, range) => {
                    inner = range;
                    let only = concepts.intern(Concept::Only(role, inner));
                    self.share(NO_STEP, |_| Step::Range(part, only))
                }
                Part::SubRole(role, _) => {
                    let only = concepts.intern(Concept::Only(role, inner));
                    self.share(step, |back| Step::OnlySubRole(back, part, only))
                }
                Part::Chain(first, second, _) => {
                    inner = concepts.intern(Concept::Only(second, inner));
                    let only = concepts.intern(Concept::Only(first, inner));
                    self.share(step, |back| Step::OnlyChain(back, part, only))
                }
                _ => unreachable!("a restriction has ranges, role inclusions and chains"),
            };
        }
        step
    }

    /// The certificate's id for a concept of the saturation.
    fn rename(&mut self, concept: ConceptId) -> ConceptId {
        if self.store.concepts.is_stated(concept) {
            return concept;
        }
        let mut todo = vec![concept];
        while let Some(&next) = todo.last() {
            let height = todo.len();
            let mut renamed = |id: ConceptId| match self.renamed.get(&id) {
                Some(&known) => known,
                None => {
                    todo.extend((!self.store.concepts.is_stated(id)).then_some(id));
                    id
                }
            };
            let new = match self.store.concepts.get(next) {
                Concept::And(left, right) => Concept::And(renamed(left), renamed(right)),
                Concept::Some(role, filler) => Concept::Some(role, renamed(filler)),
                Concept::Only(role, inner) => Concept::Only(role, renamed(inner)),
                flat => flat,
            };
            if todo.len() == height {
                self.renamed.insert(next, self.out.concepts.intern(new));
                todo.pop();
            }
        }
        self.renamed[&concept]
    }
}
