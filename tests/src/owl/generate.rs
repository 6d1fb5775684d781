//! Seeded ontologies over so few names that their features meet.
//!
//! Each ontology uses a random choice of features. Its axioms come from motifs: a few axioms that
//! together give one feature something to do, with random names and a part now and then left out.

use fastrand::Rng;

use super::datatypes::{DATATYPES, LITERALS};
use super::{Axiom, Expr, Ontology, Role, Term};

/// Something that an ontology may use besides `⊓`, `∃` and inclusions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// `owl:Nothing` and disjoint classes.
    Disjointness,
    /// Subproperties, equivalent properties and domains.
    Hierarchy,
    /// Chains and transitivity.
    Chains,
    /// Ranges.
    Ranges,
    /// Individuals inside class expressions.
    Nominals,
    /// Assertions of every kind, also about anonymous individuals.
    Assertions,
    /// `ObjectHasSelf` and reflexive properties.
    Loops,
    /// The top and bottom properties.
    BuiltIns,
    /// Keys.
    Keys,
    /// Data properties, functional ones too.
    Data,
    /// Unions on the left and complements on the right.
    Horn,
    /// Unions and universals on the right, which are outside the profile.
    OutsideEl,
}

use Feature::*;

/// Where an expression stands in an inclusion.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
    Both,
}

/// Makes one ontology, and goals over its names.
pub struct Generator {
    rng: Rng,
    features: Vec<Feature>,
    classes: u8,
    roles: u8,
    individuals: u8,
    first_literal: u8,
}

fn some(role: Role, filler: Expr) -> Expr {
    Expr::Exists(role, filler.into())
}

impl Generator {
    /// With a random choice of features.
    pub fn new(seed: u64) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let mut features = vec![
            Disjointness,
            Hierarchy,
            Chains,
            Ranges,
            Nominals,
            Assertions,
            Loops,
            BuiltIns,
            Keys,
            Data,
            Horn,
        ];
        rng.shuffle(&mut features);
        features.truncate(rng.usize(2..=6));
        features.extend((rng.u8(..20) == 0).then_some(OutsideEl));
        Generator::with_features(rng.u64(..), &features)
    }

    /// With these features, of which there must be at least one.
    pub fn with_features(seed: u64, features: &[Feature]) -> Generator {
        let mut rng = Rng::with_seed(seed);
        let named = [Nominals, Assertions, Keys].iter().any(|it| features.contains(it));
        Generator {
            features: features.to_vec(),
            classes: rng.u8(3..=5),
            roles: rng.u8(2..=3),
            individuals: if named { rng.u8(2..=3) } else { 0 },
            first_literal: rng.u8(..LITERALS.len() as u8 - 2),
            rng,
        }
    }

    /// Whether the ontology may use the feature.
    pub fn uses(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    /// An ontology of `size` axioms.
    pub fn ontology(&mut self, size: usize) -> Ontology {
        let mut axioms = Vec::new();
        while axioms.len() < size {
            for axiom in self.motif() {
                if self.rng.u8(..8) != 0 && !axioms.contains(&axiom) {
                    axioms.push(axiom);
                }
            }
        }
        axioms.truncate(size);
        self.rng.shuffle(&mut axioms);
        Ontology { classes: self.classes, individuals: self.individuals, axioms }
    }

    /// An axiom of any kind that may be asked about.
    pub fn goal(&mut self) -> Axiom {
        let features = self.features.clone();
        // What is outside the profile, or nested and not EL, is no goal.
        self.features.retain(|it| ![Horn, OutsideEl].contains(it));
        let goal = match self.rng.u8(..12) {
            0 if features.contains(&Horn) => {
                Axiom::Sub(Expr::Or(self.two(Side::Both)), Expr::Not(self.class().into()))
            }
            0..4 => Axiom::Sub(self.class(), self.expr(Side::Both, 2)),
            _ => {
                let motif = self.motif();
                self.pick(&motif)
            }
        };
        self.features = features;
        let anonymous = goal.terms().iter().any(|term| matches!(term, Term::Anonymous(_)));
        if anonymous { self.goal() } else { goal }
    }

    fn motif(&mut self) -> Vec<Axiom> {
        use Axiom::*;
        let (r, s, t) = (self.role(), self.role(), self.role());
        let (start, middle, end) = (self.class(), self.class(), self.class());
        let (left, right) = (self.expr(Side::Left, 2), self.expr(Side::Right, 2));
        let feature = self.rng.choice(&self.features).copied().filter(|_| self.rng.u8(..4) != 0);
        let has = |role, filler| Sub(start.clone(), some(role, filler));
        let finds = |role, filler| Sub(some(role, filler), end.clone());
        match (feature, self.rng.u8(..4)) {
            (Some(Disjointness), 0) => vec![Sub(Expr::And(self.two(Side::Left)), Expr::Nothing)],
            (Some(Disjointness), 1) if start != middle => {
                vec![Disjoint(vec![start, middle, some(r, left)])]
            }
            (Some(Disjointness), _) => vec![Disjoint(self.two(Side::Left))],
            (Some(Hierarchy), 0) if r != s => vec![EquivalentRoles(r, s)],
            (Some(Hierarchy), 1) => vec![Domain(r, right)],
            (Some(Hierarchy), _) => vec![SubRole(vec![r], s), has(r, right), finds(s, middle)],
            (Some(Chains), 0) => vec![Transitive(r), has(r, some(r, right)), finds(r, middle)],
            (Some(Chains), 1) => vec![SubRole(vec![r, s, self.role()], t), has(r, start.clone())],
            (Some(Chains), _) => {
                let range = self.uses(Ranges).then(|| Range(t, middle.clone()));
                let chain = [SubRole(vec![r, s], t), has(r, some(s, right))];
                chain.into_iter().chain(range).chain([finds(self.pick(&[s, t]), middle)]).collect()
            }
            (Some(Ranges), 0) => vec![Range(r, middle.clone()), has(r, right), finds(s, middle)],
            (Some(Ranges), _) => vec![Range(r, right)],
            (Some(Nominals), 0) => vec![Sub(start, self.nominal())],
            (Some(Nominals), _) => {
                let (a, b) = (self.nominal(), self.named());
                let first = has(r, Expr::And(vec![a, middle.clone()]));
                vec![first, Sub(self.class(), Expr::HasValue(s, b)), finds(s, middle)]
            }
            (Some(Assertions), _) => vec![self.assertion(), self.assertion()],
            (Some(Loops), 0) => vec![Reflexive(r)],
            (Some(Loops), 1) => vec![Sub(Expr::HasSelf(r), end)],
            (Some(Loops), _) => vec![Sub(start, Expr::HasSelf(r)), Sub(Expr::HasSelf(s), right)],
            (Some(BuiltIns), 0) => vec![SubRole(vec![Role::Top], r)],
            (Some(BuiltIns), 1) => vec![SubRole(vec![r], Role::Bottom)],
            (Some(BuiltIns), _) => vec![has(r, middle.clone()), finds(Role::Top, middle)],
            (Some(Keys), _) => self.key(),
            (Some(Data), _) => self.data_motif(),
            (Some(Horn), 0 | 1) => vec![Sub(Expr::Or(self.two(Side::Left)), right)],
            (Some(Horn), _) => vec![Sub(start, Expr::Not(left.into()))],
            (Some(OutsideEl), 0 | 1) => {
                vec![Equivalent(vec![start, Expr::Or(self.two(Side::Both))])]
            }
            (_, 0) => vec![Equivalent(vec![start, self.complex(Side::Both, 2)])],
            (_, 1) => vec![Sub(left, end)],
            (_, 2) => vec![Sub(start, right)],
            _ => vec![Sub(left, right)],
        }
    }

    fn assertion(&mut self) -> Axiom {
        let mut names: Vec<Term> = (0..self.individuals).map(Term::Named).collect();
        self.rng.shuffle(&mut names);
        names.truncate(self.rng.usize(2..=3));
        let (a, b) = (self.named(), self.named());
        let anyone = self.pick(&[a, a, a, Term::Anonymous(0)]);
        match self.rng.u8(..12) {
            0 => Axiom::Same(names),
            1 => Axiom::Different(names),
            2 => Axiom::NoEdge(self.role(), a, b),
            3 if self.uses(Data) => Axiom::NoEdge(self.data_role(), a, self.literal()),
            4 | 5 if self.uses(Data) => Axiom::Edge(self.data_role(), anyone, self.literal()),
            3..7 => Axiom::Edge(self.role(), anyone, b),
            7 => Axiom::Edge(self.role(), b, anyone),
            _ => Axiom::Member(self.expr(Side::Right, 1), anyone),
        }
    }

    fn key(&mut self) -> Vec<Axiom> {
        let class = if self.rng.bool() { Expr::Thing } else { self.expr(Side::Left, 1) };
        let mut roles = vec![self.role()];
        if self.uses(Data) {
            roles.truncate(self.rng.usize(..2));
            roles.push(self.data_role());
        }
        let mut axioms = vec![Axiom::Key(class, roles.clone())];
        let (a, b) = (Term::Named(0), Term::Named(1));
        for role in roles {
            let shared = if role.is_data() { self.literal() } else { self.named() };
            let other = if role.is_data() { self.literal() } else { Term::Anonymous(0) };
            let shared = self.pick(&[shared, shared, shared, other]);
            axioms.push(Axiom::Edge(role, a, shared));
            axioms.push(Axiom::Edge(role, b, if role.is_data() { other } else { shared }));
        }
        axioms.push(Axiom::Member(self.class(), a));
        axioms
    }

    fn data_motif(&mut self) -> Vec<Axiom> {
        use Axiom::*;
        let (d, e, start) = (self.data_role(), self.data_role(), self.class());
        let has = Sub(start.clone(), self.data_restriction());
        let finds = Sub(self.data_restriction(), self.class());
        match self.rng.u8(..8) {
            0 if d != e => vec![EquivalentRoles(d, e)],
            0 | 1 => vec![SubRole(vec![d], e), has, finds],
            2 => vec![Domain(d, start), has],
            3 | 4 => vec![Range(d, self.data_range()), has, finds],
            _ => vec![Functional(d), has, Sub(start, self.data_restriction()), finds],
        }
    }

    fn expr(&mut self, side: Side, depth: u8) -> Expr {
        match self.rng.u8(..24) {
            0 => Expr::Thing,
            1 if self.uses(Disjointness) && self.rng.bool() => Expr::Nothing,
            2..4 if self.uses(Nominals) => self.nominal(),
            12.. if depth > 0 => self.complex(side, depth),
            _ => self.class(),
        }
    }

    fn complex(&mut self, side: Side, depth: u8) -> Expr {
        let (role, inner) = (self.role(), self.expr(side, depth - 1));
        let (horn, outside_el) = (self.uses(Horn), self.uses(OutsideEl) && side == Side::Right);
        match self.rng.u8(..14) {
            0 | 1 if self.uses(Nominals) => Expr::HasValue(role, self.named()),
            2 if self.uses(Loops) => Expr::HasSelf(role),
            3 | 4 if self.uses(Data) => self.data_restriction(),
            5 | 6 if outside_el || (horn && side == Side::Left) => {
                Expr::Or(vec![inner, self.class()])
            }
            5 if horn && side == Side::Right => Expr::Not(self.expr(Side::Left, depth - 1).into()),
            7 if outside_el => Expr::Only(role, inner.into()),
            7 if horn && side == Side::Left && self.uses(Nominals) => {
                Expr::OneOf(vec![Term::Named(0), Term::Named(1)])
            }
            11.. => Expr::And(vec![inner, self.expr(side, depth - 1)]),
            _ => some(role, inner),
        }
    }

    /// Two different expressions.
    fn two(&mut self, side: Side) -> Vec<Expr> {
        let (first, second) = (self.class(), self.expr(side, 1));
        if first == second { self.two(side) } else { vec![first, second] }
    }

    fn data_restriction(&mut self) -> Expr {
        match self.rng.u8(..3) {
            0 => Expr::HasValue(self.data_role(), self.literal()),
            _ => some(self.data_role(), self.data_range()),
        }
    }

    fn data_range(&mut self) -> Expr {
        match self.rng.u8(..8) {
            0 => Expr::OneOf(vec![self.literal()]),
            1 => Expr::And(vec![self.datatype(), self.data_range()]),
            _ => self.datatype(),
        }
    }

    /// Mostly one near the datatype of the literals in use.
    fn datatype(&mut self) -> Expr {
        let near = LITERALS[usize::from(self.first_literal)].datatype + 1;
        let (near, any) = (near.saturating_sub(self.rng.u8(..4)), self.rng.u8(..));
        Expr::Datatype(self.pick(&[near, near, near, any]) % DATATYPES.len() as u8)
    }

    fn literal(&mut self) -> Term {
        Term::Literal(self.first_literal + self.pick(&[0, 0, 1, 1, 2]))
    }

    fn class(&mut self) -> Expr {
        Expr::Class(self.rng.u8(..self.classes))
    }

    fn named(&mut self) -> Term {
        Term::Named(self.rng.u8(..self.individuals))
    }

    fn nominal(&mut self) -> Expr {
        Expr::OneOf(vec![self.named()])
    }

    fn role(&mut self) -> Role {
        match self.rng.u8(..20) {
            0 | 1 if self.uses(BuiltIns) => Role::Top,
            2 if self.uses(BuiltIns) => Role::Bottom,
            _ => Role::Object(self.rng.u8(..self.roles)),
        }
    }

    fn data_role(&mut self) -> Role {
        match self.rng.u8(..20) {
            0 if self.uses(BuiltIns) => Role::BottomData,
            choice => Role::Data(u8::from(choice > 13)),
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }
}
