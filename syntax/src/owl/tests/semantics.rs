//! The reduction against OWL 2's Direct Semantics, on random axioms and tiny interpretations.

use fastrand::Rng;
use whycert_certs::AxiomId;
use whycert_certs::el::{Axiom, Concept, ConceptId, Part, RoleId, Sort};

use super::{document, random};
use crate::owl::reduce::Tables;
use crate::owl::{Kind, Op, TermId};

/// Elements as bits: three objects, then the values 1, 0.5 and "x".
type Set = u8;
/// The successors of each object.
type Relation = [Set; 3];

const OBJECTS: Set = 0b111;
const VALUES: Set = 0b111_000;
const ONE: Set = 0b001_000;
const HALF: Set = 0b010_000;
const STRING: Set = 0b100_000;

fn objects_where(test: impl Fn(usize) -> bool) -> Set {
    (0..3).filter(|&x| test(x)).map(|x| 1 << x).sum()
}

fn compose(first: Relation, second: Relation) -> Relation {
    first.map(|middle| (0..3).filter(|y| middle >> y & 1 == 1).fold(0, |all, y| all | second[y]))
}

fn invert(role: Relation) -> Relation {
    [0, 1, 2].map(|y| objects_where(|x| role[x] >> y & 1 == 1))
}

fn within(sub: Relation, sup: Relation) -> bool {
    (0..3).all(|x| sub[x] & !sup[x] == 0)
}

fn all_pairs<T: Copy>(items: &[T], test: impl Fn(T, T) -> bool) -> bool {
    (0..items.len()).all(|i| items[..i].iter().all(|&other| test(items[i], other)))
}

fn key_holds(class: Set, roles: &[Relation], named: Set) -> bool {
    let members: Vec<usize> = (0..3).filter(|x| (class & named) >> x & 1 == 1).collect();
    all_pairs(&members, |x, y| roles.iter().any(|it| it[x] & it[y] & (named | VALUES) == 0))
}

/// Meanings for the names, by term.
struct Real<'a> {
    tables: &'a Tables,
    random: Vec<Relation>,
}

impl Real<'_> {
    fn role(&self, term: TermId) -> Relation {
        let terms = &self.tables.terms;
        let (args, random) = (terms.args(term), self.random[term as usize]);
        match (terms.op(term), terms.text(term).rsplit('#').next().unwrap()) {
            (_, "topObjectProperty") => [OBJECTS; 3],
            (_, "topDataProperty") => [VALUES; 3],
            (_, "bottomObjectProperty" | "bottomDataProperty") => [0; 3],
            (Op::ObjectInverseOf, _) => invert(self.role(args[0])),
            (Op::ObjectPropertyChain, _) => {
                args.iter().map(|&it| self.role(it)).reduce(compose).unwrap()
            }
            (Op::DataProperty, _) => random.map(|it| it & VALUES),
            _ => random.map(|it| it & OBJECTS),
        }
    }

    fn set(&self, term: TermId) -> Set {
        use Op::*;
        let terms = &self.tables.terms;
        let (args, random) = (terms.args(term), self.random[term as usize][0]);
        let sets = args.iter().map(|&it| self.set(it));
        let count = |role, filler: Set, test: &dyn Fn(u32) -> bool| {
            objects_where(|x| test((self.role(role)[x] & filler).count_ones()))
        };
        let bounded = |test: fn(&u32, &u32) -> bool| {
            let bound = terms.text(args[0]).parse().unwrap();
            count(args[1], self.set(args[2]), &|n| test(&n, &bound))
        };
        match (terms.op(term), terms.text(term).rsplit('#').next().unwrap()) {
            (_, "Thing") => OBJECTS,
            (_, "Nothing") => 0,
            (_, "Literal") => VALUES,
            (_, "integer" | "byte") | (DatatypeRestriction, _) | (Text, "1") => ONE,
            (_, "decimal") => ONE | HALF,
            (Text, "0.5") => HALF,
            (_, "string") | (Text, "x") => STRING,
            (TypedLiteral, _) => self.set(args[0]),
            (Class, _) => random & OBJECTS,
            (Datatype, _) => random & VALUES,
            (NamedIndividual, _) => 1 << (random % 3),
            (ObjectIntersectionOf | DataIntersectionOf, _) => sets.fold(!0, |a, b| a & b),
            (ObjectUnionOf | DataUnionOf | ObjectOneOf | DataOneOf, _) => {
                sets.fold(0, |a, b| a | b)
            }
            (ObjectComplementOf, _) => OBJECTS & !self.set(args[0]),
            (DataComplementOf, _) => VALUES & !self.set(args[0]),
            (ObjectSomeValuesFrom | DataSomeValuesFrom | ObjectHasValue | DataHasValue, _) => {
                count(args[0], self.set(args[1]), &|n| n > 0)
            }
            (ObjectAllValuesFrom | DataAllValuesFrom, _) => {
                count(args[0], !self.set(args[1]), &|n| n == 0)
            }
            (ObjectHasSelf, _) => self.loops(args[0]),
            (ObjectMinCardinality | DataMinCardinality, _) => bounded(u32::ge),
            (ObjectMaxCardinality | DataMaxCardinality, _) => bounded(u32::le),
            (ObjectExactCardinality | DataExactCardinality, _) => bounded(u32::eq),
            other => panic!("no meaning for {other:?}"),
        }
    }

    fn loops(&self, role: TermId) -> Set {
        objects_where(|x| self.role(role)[x] >> x & 1 == 1)
    }

    /// Keys apply to every object, since any of them could be given a name.
    fn satisfies(&self, axiom: TermId) -> bool {
        use Op::*;
        let args = self.tables.terms.args(axiom);
        let (set, role) = (|at: usize| self.set(args[at]), |at: usize| self.role(args[at]));
        let disjoint = |all: &[TermId]| all_pairs(all, |a, b| self.set(a) & self.set(b) == 0);
        let apart = |a: Relation, b: Relation| within(a, b.map(|it| !it));
        let functional = |it: Relation| it.iter().all(|it| it.count_ones() <= 1);
        let edge = || role(0)[set(1).trailing_zeros() as usize] & set(2) != 0;
        match self.tables.terms.op(axiom) {
            SubClassOf => set(0) & !set(1) == 0,
            EquivalentClasses | SameIndividual | DatatypeDefinition => {
                all_pairs(args, |a, b| self.set(a) == self.set(b))
            }
            DisjointClasses | DifferentIndividuals => disjoint(args),
            DisjointUnion => {
                disjoint(&args[1..]) && set(0) == (1..args.len()).fold(0, |all, at| all | set(at))
            }
            SubObjectPropertyOf | SubDataPropertyOf => within(role(0), role(1)),
            EquivalentObjectProperties | EquivalentDataProperties => {
                all_pairs(args, |a, b| self.role(a) == self.role(b))
            }
            DisjointObjectProperties | DisjointDataProperties => apart(role(0), role(1)),
            InverseObjectProperties => role(0) == invert(role(1)),
            ObjectPropertyDomain | DataPropertyDomain => {
                objects_where(|x| role(0)[x] != 0) & !set(1) == 0
            }
            ObjectPropertyRange | DataPropertyRange => within(role(0), [set(1); 3]),
            FunctionalObjectProperty | FunctionalDataProperty => functional(role(0)),
            InverseFunctionalObjectProperty => functional(invert(role(0))),
            ReflexiveObjectProperty => self.loops(args[0]) == OBJECTS,
            IrreflexiveObjectProperty => self.loops(args[0]) == 0,
            SymmetricObjectProperty => role(0) == invert(role(0)),
            AsymmetricObjectProperty => apart(role(0), invert(role(0))),
            TransitiveObjectProperty => within(compose(role(0), role(0)), role(0)),
            HasKey => key_holds(set(0), &(1..args.len()).map(role).collect::<Vec<_>>(), OBJECTS),
            ClassAssertion => set(0) & set(1) != 0,
            ObjectPropertyAssertion | DataPropertyAssertion => edge(),
            NegativeObjectPropertyAssertion | NegativeDataPropertyAssertion => !edge(),
            other => panic!("no meaning for {other:?}"),
        }
    }

    /// The core interpretation with the same names. Each stand-in has its meaning, unless `vary`
    /// lets it be anything. Fresh names are always anything.
    fn core(&self, vary: bool, rng: &mut Rng) -> Core {
        let terms = &self.tables.terms;
        let mut core = Core { sets: Vec::new(), roles: Vec::new() };
        let is_free = |term, rng: &mut Rng| {
            let opaque =
                terms.text(term).ends_with("byte") || terms.text(term).ends_with("topDataProperty");
            let stands_in =
                opaque || !terms.op(term).is_leaf() && terms.op(term).kind() != Kind::Literal;
            terms.op(term) == Op::Text || vary && stands_in && rng.bool()
        };
        for &(sort, term) in &self.tables.roles {
            let all = if sort == Sort::Data { VALUES } else { OBJECTS };
            let free = is_free(term, rng);
            core.roles.push(if free { [0; 3].map(|_| rng.u8(..) & all) } else { self.role(term) });
        }
        for &(concept, term) in &self.tables.concepts {
            let (sets, roles) = (&core.sets, &core.roles);
            let set = match (concept, term) {
                (_, Some(term)) if !is_free(term, rng) => self.set(term),
                (Concept::And(a, b), _) => sets[a] & sets[b],
                (Concept::Some(r, c), _) => objects_where(|x| roles[r][x] & sets[c] != 0),
                (Concept::HasSelf(r), _) => objects_where(|x| roles[r][x] >> x & 1 == 1),
                (Concept::Individual, _) => 1 << rng.u8(..3),
                (Concept::Value, _) => ONE << rng.u8(..3),
                (Concept::Datatype, _) => rng.u8(..) & VALUES,
                _ => rng.u8(..) & OBJECTS,
            };
            core.sets.push(set);
        }
        core
    }
}

struct Core {
    sets: Vec<Set>,
    roles: Vec<Relation>,
}

impl Core {
    fn satisfies<'a>(&self, mut parts: impl Iterator<Item = &'a Part>) -> bool {
        let (set, role) = (|id: ConceptId| self.sets[id], |id: RoleId| self.roles[id]);
        parts.all(|part| match *part {
            Part::Sub(a, b) => set(a) & !set(b) == 0,
            Part::Disjoint(ref all) => all_pairs(all, |a, b| set(a) & set(b) == 0),
            Part::SubRole(r, s) => within(role(r), role(s)),
            Part::Chain(r, s, t) => within(compose(role(r), role(s)), role(t)),
            Part::Range(r, c) => within(role(r), [set(c); 3]),
            Part::Universal(r) => role(r) == [OBJECTS; 3],
            Part::Functional(r) => role(r).iter().all(|it| it.count_ones() <= 1),
            Part::Key(c, ref all) => {
                key_holds(set(c), &all.iter().map(|&it| role(it)).collect::<Vec<_>>(), OBJECTS)
            }
        })
    }
}

#[test]
fn parts_and_inclusions_mean_what_they_claim_to() {
    let mut rng = Rng::with_seed(1);
    let (mut whole, mut exact) = (0, 0);
    for _ in 0..1500 {
        let text = random::axiom(&mut rng);
        let document = document(&text);
        let (axiom, ontology) = (document.axioms[0], document.ontology());
        let mut tables = Tables::clone(&document.tables);
        let questions = tables.reduce_goals(&[axiom]);
        let goal = &questions.goals[0];
        let inclusions: Vec<_> = goal.inclusions.iter().map(|&(a, b)| Part::Sub(a, b)).collect();
        let parts = |own: bool| {
            let all = ontology.core.parts.iter().chain(&questions.core.parts);
            all.filter(move |it| it.1.is_some() == own).map(|it| &it.0)
        };
        let is_whole = ontology.axioms[0] == Axiom::Whole;
        (whole, exact) = (whole + usize::from(is_whole), exact + usize::from(goal.exact));

        for _ in 0..8 {
            let random = tables.terms.ids().map(|_| [0; 3].map(|_| rng.u8(..))).collect();
            let real = Real { tables: &tables, random };
            let holds = real.satisfies(axiom);
            let intended = real.core(false, &mut rng);
            assert!(intended.satisfies(parts(false)), "the background of {text} is false");
            assert!(!holds || intended.satisfies(parts(true)), "the parts of {text} do not follow");
            let refutes = |_| !real.core(false, &mut rng).satisfies(inclusions.iter());
            assert!(holds || (0..20_000).any(refutes), "the inclusions of {text} are too weak");
            for _ in 0..4 {
                let core = real.core(true, &mut rng);
                if core.satisfies(parts(false)) {
                    assert!(
                        holds || !is_whole || !core.satisfies(parts(true)),
                        "{text} is not whole"
                    );
                    assert!(
                        !holds || !goal.exact || core.satisfies(inclusions.iter()),
                        "{text} is inexact"
                    );
                }
            }
        }
    }
    assert!(whole > 600 && exact > 600, "{whole} whole, {exact} exact");
}

#[test]
fn weakenings_follow_from_their_axiom() {
    let mut rng = Rng::with_seed(2);
    let mut count = 0;
    for _ in 0..1000 {
        let text = random::axiom(&mut rng);
        let original = document(&text);
        for weaker in [1, usize::MAX].map(|runs| original.weakenings(AxiomId(0), runs)).concat() {
            let both = document(&format!("{text} {weaker}"));
            let [strong, weak] = [0, 1].map(|at| both.axioms[both.source_order()[at]]);
            for _ in 0..10 {
                let random = both.terms().ids().map(|_| [0; 3].map(|_| rng.u8(..))).collect();
                let real = Real { tables: &both.tables, random };
                assert!(!real.satisfies(strong) || real.satisfies(weak), "{text} to {weaker}");
            }
            count += 1;
        }
    }
    assert!(count > 200, "{count}");
}
