//! The constructors of OWL 2's structural syntax, and what each one takes.

/// What a term is, or what a constructor wants in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A class expression.
    Class,
    /// A data range.
    Range,
    /// An object property or its inverse.
    Role,
    /// A data property.
    DataRole,
    /// A named or anonymous individual.
    Individual,
    /// A literal.
    Literal,
    /// A cardinality.
    Number,
    /// A bare string.
    Text,
    /// A facet with its value.
    Facet,
    /// A chain of object properties.
    Chain,
    /// An axiom.
    Axiom,
    /// Wanted only: a `Role` or a `Chain`.
    RoleOrChain,
    /// Wanted only: a `Role` or a `DataRole`.
    AnyRole,
}

impl Kind {
    /// Whether a term of kind `given` may stand where this kind is wanted.
    pub fn admits(self, given: Kind) -> bool {
        match self {
            Kind::RoleOrChain => matches!(given, Kind::Role | Kind::Chain),
            Kind::AnyRole => matches!(given, Kind::Role | Kind::DataRole),
            _ => self == given,
        }
    }

    /// What an IRI names where this kind is wanted, if that is settled.
    pub fn entity(self) -> Option<Op> {
        match self {
            Kind::Class => Some(Op::Class),
            Kind::Range => Some(Op::Datatype),
            Kind::Role | Kind::RoleOrChain => Some(Op::ObjectProperty),
            Kind::DataRole => Some(Op::DataProperty),
            Kind::Individual => Some(Op::NamedIndividual),
            _ => None,
        }
    }

    /// The kind in words, for messages.
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Class => "a class",
            Kind::Range => "a data range",
            Kind::Role | Kind::RoleOrChain => "an object property",
            Kind::DataRole => "a data property",
            Kind::AnyRole => "a property",
            Kind::Individual => "an individual",
            Kind::Literal => "a literal",
            Kind::Number => "a number",
            Kind::Text => "a string",
            Kind::Facet => "a facet",
            Kind::Chain => "a property chain",
            Kind::Axiom => "an axiom",
        }
    }
}

/// The arguments that follow a constructor's fixed ones: at least one, all of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// There are none.
    Nil,
    /// Neither order nor repetition matters.
    Set(Kind),
    /// Order does not matter, nor does repetition unless the list is a pair.
    Bag(Kind),
    /// Order matters.
    List(Kind),
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $op:ident: $kind:ident [$($fixed:ident),*] $rest:ident $(($item:ident))?,)*) => {
        /// A constructor. Most are named, and take their arguments, as in functional syntax.
        ///
        /// The order is part of the canonical form, so it never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum Op { $($(#[$doc])* $op,)* }

        impl Op {
            /// The constructor with this name.
            pub(super) fn named(name: &str) -> Option<Op> {
                match name { $(stringify!($op) => Some(Op::$op),)* _ => None }
            }

            /// The constructor with this code.
            pub fn of_code(code: u8) -> Option<Op> {
                [$(Op::$op),*].get(usize::from(code)).copied()
            }

            /// Its name.
            pub fn name(self) -> &'static str {
                match self { $(Op::$op => stringify!($op),)* }
            }

            /// The kind of the terms that it makes.
            pub fn kind(self) -> Kind {
                match self { $(Op::$op => Kind::$kind,)* }
            }

            /// The kinds of its first arguments, and what follows them.
            pub fn signature(self) -> (&'static [Kind], Rest) {
                match self {
                    $(Op::$op => (&[$(Kind::$fixed),*], Rest::$rest $((Kind::$item))?),)*
                }
            }
        }
    };
}

constructors! {
    // Leaves, which hold a string.
    Class: Class [] Nil,
    Datatype: Range [] Nil,
    ObjectProperty: Role [] Nil,
    DataProperty: DataRole [] Nil,
    NamedIndividual: Individual [] Nil,
    AnonymousIndividual: Individual [] Nil,
    Number: Number [] Nil,
    Text: Text [] Nil,
    /// A SWRL rule, kept as text and left out of all reasoning.
    DLSafeRule: Axiom [] Nil,
    /// A triple or other statement that maps to no axiom, kept as text and left out.
    Unmapped: Axiom [] Nil,

    /// A lexical form and its datatype.
    TypedLiteral: Literal [Text, Range] Nil,
    /// A string and its language tag.
    TaggedLiteral: Literal [Text, Text] Nil,
    /// The IRI of a facet, and its value.
    Facet: Facet [Text, Literal] Nil,
    ObjectInverseOf: Role [Role] Nil,
    ObjectPropertyChain: Chain [] List(Role),

    DataIntersectionOf: Range [] Set(Range),
    DataUnionOf: Range [] Set(Range),
    DataComplementOf: Range [Range] Nil,
    DataOneOf: Range [] Set(Literal),
    DatatypeRestriction: Range [Range] Set(Facet),

    ObjectIntersectionOf: Class [] Set(Class),
    ObjectUnionOf: Class [] Set(Class),
    ObjectComplementOf: Class [Class] Nil,
    ObjectOneOf: Class [] Set(Individual),
    ObjectSomeValuesFrom: Class [Role, Class] Nil,
    ObjectAllValuesFrom: Class [Role, Class] Nil,
    ObjectHasValue: Class [Role, Individual] Nil,
    ObjectHasSelf: Class [Role] Nil,
    ObjectMinCardinality: Class [Number, Role, Class] Nil,
    ObjectMaxCardinality: Class [Number, Role, Class] Nil,
    ObjectExactCardinality: Class [Number, Role, Class] Nil,
    DataSomeValuesFrom: Class [DataRole, Range] Nil,
    DataAllValuesFrom: Class [DataRole, Range] Nil,
    DataHasValue: Class [DataRole, Literal] Nil,
    DataMinCardinality: Class [Number, DataRole, Range] Nil,
    DataMaxCardinality: Class [Number, DataRole, Range] Nil,
    DataExactCardinality: Class [Number, DataRole, Range] Nil,

    SubClassOf: Axiom [Class, Class] Nil,
    EquivalentClasses: Axiom [] Set(Class),
    DisjointClasses: Axiom [] Bag(Class),
    DisjointUnion: Axiom [Class] Bag(Class),
    SubObjectPropertyOf: Axiom [RoleOrChain, Role] Nil,
    EquivalentObjectProperties: Axiom [] Set(Role),
    DisjointObjectProperties: Axiom [] Bag(Role),
    InverseObjectProperties: Axiom [Role, Role] Nil,
    ObjectPropertyDomain: Axiom [Role, Class] Nil,
    ObjectPropertyRange: Axiom [Role, Class] Nil,
    FunctionalObjectProperty: Axiom [Role] Nil,
    InverseFunctionalObjectProperty: Axiom [Role] Nil,
    ReflexiveObjectProperty: Axiom [Role] Nil,
    IrreflexiveObjectProperty: Axiom [Role] Nil,
    SymmetricObjectProperty: Axiom [Role] Nil,
    AsymmetricObjectProperty: Axiom [Role] Nil,
    TransitiveObjectProperty: Axiom [Role] Nil,
    SubDataPropertyOf: Axiom [DataRole, DataRole] Nil,
    EquivalentDataProperties: Axiom [] Set(DataRole),
    DisjointDataProperties: Axiom [] Bag(DataRole),
    DataPropertyDomain: Axiom [DataRole, Class] Nil,
    DataPropertyRange: Axiom [DataRole, Range] Nil,
    FunctionalDataProperty: Axiom [DataRole] Nil,
    DatatypeDefinition: Axiom [Range, Range] Nil,
    /// A class, then its object and data properties in one list.
    HasKey: Axiom [Class] Set(AnyRole),
    SameIndividual: Axiom [] Set(Individual),
    DifferentIndividuals: Axiom [] Bag(Individual),
    ClassAssertion: Axiom [Class, Individual] Nil,
    ObjectPropertyAssertion: Axiom [Role, Individual, Individual] Nil,
    NegativeObjectPropertyAssertion: Axiom [Role, Individual, Individual] Nil,
    DataPropertyAssertion: Axiom [DataRole, Individual, Literal] Nil,
    NegativeDataPropertyAssertion: Axiom [DataRole, Individual, Literal] Nil,
}

impl Op {
    /// The constructor that functional syntax and OWL/XML write with this keyword: an axiom or a
    /// compound expression.
    pub fn from_keyword(keyword: &str) -> Option<Op> {
        Op::named(keyword).filter(|&op| op > Op::Facet)
    }

    /// Whether its terms hold a string in place of arguments.
    pub fn is_leaf(self) -> bool {
        self <= Op::Unmapped
    }

    /// Whether its terms are names with an IRI.
    pub fn is_entity(self) -> bool {
        self <= Op::NamedIndividual
    }

    /// The kind wanted at this position, if the constructor takes so many arguments.
    pub fn wants(self, position: usize) -> Option<Kind> {
        let (fixed, rest) = self.signature();
        fixed.get(position).copied().or(match rest {
            Rest::Nil => None,
            Rest::Set(kind) | Rest::Bag(kind) | Rest::List(kind) => Some(kind),
        })
    }
}
