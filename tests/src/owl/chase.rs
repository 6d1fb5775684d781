//! The reference reasoner: deny the goal, then repair violated axioms until nothing changes.
//!
//! "Yes" comes from a chase that makes only forced repairs and meets a clash. "No" comes from a
//! finite structure, however it was found, that satisfies every axiom and not the goal.

use std::collections::BTreeMap;

use super::datatypes::{LITERALS, within};
use super::structure::{Element, Set, Structure, canonical, has, members, slot};
use super::{Axiom, Expr, Role, Term, pairs};

/// The deepest tree of unnamed objects that is tried.
const MAX_DEPTH: u8 = 7;

/// Whether the axioms entail the goal, if the bounded search can tell.
pub fn entails(axioms: &[&Axiom], goal: &Axiom) -> Option<bool> {
    let mut answer = Some(true);
    for denial in denials(goal) {
        let all: Vec<&Axiom> = denial.iter().chain(axioms.iter().copied()).collect();
        let refutes = |model: &Structure| {
            axioms.iter().all(|axiom| model.satisfies(axiom)) && !model.satisfies(goal)
        };
        let impossible = (1..=MAX_DEPTH).find_map(|depth| {
            let run = |guessing| Chase::run(&all, goal, depth, guessing);
            match run(true) {
                Ok(candidate) if refutes(&candidate) => Some(false),
                _ => run(false).is_err().then_some(true),
            }
        });
        match impossible {
            Some(true) => {}
            Some(false) => return Some(false),
            None => answer = None,
        }
    }
    answer
}

/// The ways for an axiom to be false, each as assertions about unused names.
fn denials(goal: &Axiom) -> Vec<Vec<Axiom>> {
    use Axiom::{Different, Edge, Member, NoEdge};
    let object = |index: usize| Term::Anonymous(10 + index as u8);
    let target = |role: Role, i| if role.is_data() { Term::Unknown(i as u8) } else { object(i) };
    let not = |expr: &Expr| Expr::Not(expr.clone().into());
    let either = |goals: Vec<Axiom>| goals.iter().flat_map(denials).collect();
    let sub = |c: &Expr, d: &Expr| Axiom::Sub(c.clone(), d.clone());
    let (x, spare) = (object(0), Role::Data(2));
    let only = match goal {
        Axiom::Sub(Expr::Or(all), sup) => return either(all.iter().map(|c| sub(c, sup)).collect()),
        Axiom::Sub(c, Expr::Not(d)) => vec![Member(c.clone(), x), Member((**d).clone(), x)],
        Axiom::Sub(c, d) => vec![Member(c.clone(), x), Member(not(d), x)],
        Axiom::Equivalent(all) => {
            return either(pairs(all).flat_map(|(c, d)| [sub(c, d), sub(d, c)]).collect());
        }
        Axiom::Disjoint(all) => return either(pairs(all).map(|(c, d)| sub(c, &not(d))).collect()),
        Axiom::SubRole(chain, sup) => {
            let link = |(i, role): (usize, &Role)| Edge(*role, object(i), target(*role, i + 1));
            let missing = NoEdge(*sup, x, target(*sup, chain.len()));
            chain.iter().enumerate().map(link).chain([missing]).collect()
        }
        &Axiom::EquivalentRoles(r, s) => {
            return either(vec![Axiom::SubRole(vec![r], s), Axiom::SubRole(vec![s], r)]);
        }
        &Axiom::Transitive(role) => return denials(&Axiom::SubRole(vec![role, role], role)),
        &Axiom::Reflexive(role) => vec![NoEdge(role, x, x)],
        Axiom::Domain(role, c) => vec![Edge(*role, x, target(*role, 1)), Member(not(c), x)],
        Axiom::Range(role, range) if role.is_data() => {
            let (v, inside) = (Term::Unknown(0), Expr::Exists(spare, range.clone().into()));
            vec![Edge(*role, x, v), Edge(spare, x, v), Member(not(&inside), x)]
        }
        Axiom::Range(role, c) => vec![Edge(*role, x, object(1)), Member(not(c), object(1))],
        &Axiom::Functional(role) => {
            let (v, w) = (Term::Unknown(0), Term::Unknown(1));
            vec![Edge(role, x, v), Edge(role, x, w), Different(vec![v, w])]
        }
        Axiom::Key(class, roles) => {
            let (a, b) = (Term::Named(10), Term::Named(11));
            let shared = (12..).zip(roles).flat_map(|(i, &role)| {
                let value = if role.is_data() { Term::Unknown(i) } else { Term::Named(i) };
                [Edge(role, a, value), Edge(role, b, value)]
            });
            let apart = [Member(class.clone(), a), Member(class.clone(), b), Different(vec![a, b])];
            shared.chain(apart).collect()
        }
        Member(class, term) => vec![Member(not(class), *term)],
        &Edge(role, a, b) => vec![NoEdge(role, a, b)],
        &NoEdge(role, a, b) => vec![Edge(role, a, b)],
        Axiom::Same(all) => {
            return pairs(all).map(|(a, b)| vec![Different(vec![*a, *b])]).collect();
        }
        Different(all) => {
            return pairs(all).map(|(a, b)| vec![Axiom::Same(vec![*a, *b])]).collect();
        }
    };
    vec![only]
}

/// The axioms cannot all hold, or not with the guesses that were made.
struct Clash;

/// Who an existential's witness belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Object(usize),
    AllAtDepth(u8),
}

struct Chase<'a> {
    structure: Structure,
    witnesses: BTreeMap<(Owner, &'a Expr), usize>,
    /// Two elements to merge once the current axiom is done with their numbers.
    equal: Option<(usize, usize)>,
    depth: u8,
    /// Whether to pick a disjunct, and to share witnesses below `depth`. If not, both are skipped.
    guessing: bool,
}

impl<'a> Chase<'a> {
    fn run(all: &[&'a Axiom], goal: &Axiom, depth: u8, guessing: bool) -> Result<Structure, Clash> {
        let structure = Structure::default();
        let mut chase =
            Chase { structure, witnesses: BTreeMap::new(), equal: None, depth, guessing };
        for term in all.iter().flat_map(|axiom| axiom.terms()).chain(goal.terms()) {
            chase.introduce(canonical(term));
        }
        loop {
            let before = chase.structure.clone();
            for axiom in all {
                chase.enforce(axiom)?;
                if let Some((x, y)) = chase.equal.take() {
                    chase.merge(x, y)?;
                }
            }
            if chase.structure == before {
                return Ok(before);
            }
        }
    }

    fn introduce(&mut self, term: Term) {
        if !self.structure.terms.contains_key(&term) {
            let element = self.fresh(term.is_data(), 0).expect("there are few terms");
            self.structure.terms.insert(term, element);
            if let Term::Literal(it) = term {
                self.structure.elements[element].datatype = LITERALS[usize::from(it)].datatype;
            }
        }
    }

    fn fresh(&mut self, is_data: bool, depth: u8) -> Option<usize> {
        let Structure { elements, objects, values, .. } = &mut self.structure;
        *(if is_data { values } else { objects }) |= Set::checked_shl(1, elements.len() as u32)?;
        elements.push(Element { depth, ..Element::default() });
        Some(elements.len() - 1)
    }

    fn enforce(&mut self, axiom: &'a Axiom) -> Result<(), Clash> {
        let mut objects = members(self.structure.objects);
        match axiom {
            Axiom::Sub(sub, sup) => self.put_all(self.known(sub), sup),
            Axiom::Equivalent(all) => {
                let any = all.iter().fold(0, |set, it| set | self.known(it));
                all.iter().try_for_each(|it| self.put_all(any, it))
            }
            Axiom::Disjoint(all) => {
                require(pairs(all).all(|(c, d)| self.known(c) & self.known(d) == 0))
            }
            Axiom::SubRole(chain, sup) => self.include(chain, *sup),
            &Axiom::EquivalentRoles(r, s) => self.include(&[r], s).and(self.include(&[s], r)),
            &Axiom::Transitive(role) => self.include(&[role, role], role),
            &Axiom::Reflexive(role) => self.include(&[], role),
            Axiom::Domain(role, class) => objects.try_for_each(|x| {
                if self.structure.successors(*role, x) == 0 { Ok(()) } else { self.put(x, class) }
            }),
            Axiom::Range(role, range) => {
                objects.try_for_each(|x| self.put_all(self.structure.successors(*role, x), range))
            }
            Axiom::Functional(role) => {
                objects.for_each(|x| self.equate(self.structure.successors(*role, x)));
                Ok(())
            }
            Axiom::Key(class, roles) => {
                self.equal =
                    self.structure.key_violation(class, roles).filter(|_| class.is_monotone());
                Ok(())
            }
            Axiom::Member(class, term) => self.put(self.structure.denoted(*term), class),
            &Axiom::Edge(role, a, b) => {
                self.link(role, self.structure.denoted(a), 1 << self.structure.denoted(b))
            }
            Axiom::Same(terms) => {
                self.equate(self.structure.extension(&Expr::OneOf(terms.clone())));
                Ok(())
            }
            Axiom::NoEdge(..) | Axiom::Different(_) => require(self.structure.satisfies(axiom)),
        }
    }

    /// The elements that are in `expr` for good.
    fn known(&self, expr: &Expr) -> Set {
        if expr.is_monotone() { self.structure.extension(expr) } else { 0 }
    }

    fn put_all(&mut self, set: Set, expr: &'a Expr) -> Result<(), Clash> {
        members(set & !self.known(expr)).try_for_each(|element| self.put(element, expr))
    }

    fn put(&mut self, x: usize, expr: &'a Expr) -> Result<(), Clash> {
        if has(self.known(expr), x) {
            return Ok(());
        }
        match expr {
            Expr::Thing => {}
            Expr::Nothing => return Err(Clash),
            Expr::Class(class) => self.structure.classes[usize::from(*class)] |= 1 << x,
            Expr::Datatype(datatype) => self.narrow(x, *datatype)?,
            Expr::And(all) => all.iter().try_for_each(|it| self.put(x, it))?,
            Expr::Or(all) if self.guessing => {
                self.put(x, &all[usize::from(self.depth) % all.len()])?;
            }
            Expr::OneOf(terms) if self.guessing || terms.len() == 1 => {
                self.equate(1 << x | 1 << self.structure.denoted(terms[0]));
            }
            Expr::Or(_) | Expr::OneOf(_) => {}
            Expr::Not(operand) => require(!has(self.known(operand), x))?,
            Expr::Exists(role, filler) => {
                if let Some(witness) = self.witness(x, *role, expr) {
                    self.link(*role, x, 1 << witness)?;
                    self.put(witness, filler)?;
                }
            }
            Expr::Only(role, filler) => {
                self.put_all(self.structure.successors(*role, x), filler)?
            }
            Expr::HasValue(role, term) => {
                self.link(*role, x, 1 << self.structure.denoted(*term))?
            }
            Expr::HasSelf(role) => self.link(*role, x, 1 << x)?,
        }
        Ok(())
    }

    /// The element that satisfies the existential `expr` for `x`, unless a bound is reached.
    fn witness(&mut self, x: usize, role: Role, expr: &'a Expr) -> Option<usize> {
        let depth = self.structure.elements[x].depth;
        let (owner, depth) = if depth < self.depth || role.is_data() {
            (Owner::Object(x), depth + 1)
        } else {
            // Two shared layers take turns, so that sharing makes no object its own successor.
            let layer = self.depth + 1 + (depth - self.depth) % 2;
            self.guessing.then_some((Owner::AllAtDepth(layer), layer))?
        };
        let known = self.witnesses.get(&(owner, expr)).copied();
        let witness = known.or_else(|| self.fresh(role.is_data(), depth))?;
        self.witnesses.insert((owner, expr), witness);
        Some(witness)
    }

    fn include(&mut self, chain: &[Role], sup: Role) -> Result<(), Clash> {
        members(self.structure.objects)
            .try_for_each(|x| self.link(sup, x, self.structure.reached(chain, x)))
    }

    fn link(&mut self, role: Role, from: usize, to: Set) -> Result<(), Clash> {
        if let Some(slot) = slot(role) {
            self.structure.elements[from].successors[slot] |= to;
        }
        require(to & !self.structure.successors(role, from) == 0)
    }

    fn is_literal(&self, element: usize) -> bool {
        has(self.structure.denoted_by(|term| matches!(term, Term::Literal(_))), element)
    }

    fn narrow(&mut self, value: usize, datatype: u8) -> Result<(), Clash> {
        let own = self.structure.elements[value].datatype;
        if !within(own, datatype) {
            require(within(datatype, own) && !self.is_literal(value))?;
            self.structure.elements[value].datatype = datatype;
        }
        Ok(())
    }

    fn equate(&mut self, set: Set) {
        let mut elements = members(set);
        self.equal = self.equal.or(elements.next().zip(elements.next()));
    }

    fn merge(&mut self, x: usize, y: usize) -> Result<(), Clash> {
        let (kept, gone) = if self.is_literal(y) { (y, x) } else { (x, y) };
        require(!self.is_literal(gone))?;
        let old = std::mem::take(&mut self.structure.elements[gone]);
        self.narrow(kept, old.datatype)?;
        let Structure { elements, objects, values, classes, terms } = &mut self.structure;
        elements[kept].depth = elements[kept].depth.min(old.depth);
        for (own, more) in elements[kept].successors.iter_mut().zip(old.successors) {
            *own |= more;
        }
        let edges = elements.iter_mut().flat_map(|element| &mut element.successors);
        for set in edges.chain(classes).chain([objects, values]).filter(|set| has(**set, gone)) {
            *set = *set & !(1 << gone) | 1 << kept;
        }
        for it in terms.values_mut().chain(self.witnesses.values_mut()).filter(|it| **it == gone) {
            *it = kept;
        }
        Ok(())
    }
}

fn require(condition: bool) -> Result<(), Clash> {
    if condition { Ok(()) } else { Err(Clash) }
}
