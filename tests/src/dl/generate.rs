//! Random ontologies with every constructor of OWL 2 DL, as functional syntax.

use fastrand::Rng;

pub const CLASSES: [&str; 4] = [":A", ":B", ":C", ":D"];
pub const INDIVIDUALS: [&str; 3] = [":a", ":b", ":c"];
/// No chain leads to these, so they may be counted.
const SIMPLE: [&str; 2] = [":r", ":s"];
/// A chain that leads to one of these has only earlier ones between its ends, so all are regular.
const COMPOSITE: [&str; 2] = [":t", ":u"];
const DATA: [&str; 2] = [":d", ":e"];
const LITERALS: [&str; 7] = [
    "\"0\"^^xsd:integer",
    "\"1\"^^xsd:integer",
    "\"3\"^^xsd:integer",
    "\"1.5\"^^xsd:decimal",
    "\"true\"^^xsd:boolean",
    "\"x\"^^xsd:string",
    "\"1.0\"^^xsd:double",
];
const DATATYPES: [&str; 8] = [
    "xsd:integer",
    "xsd:decimal",
    "xsd:boolean",
    "xsd:string",
    "xsd:byte",
    "xsd:positiveInteger",
    "xsd:double",
    "rdfs:Literal",
];
const TIMES: [&str; 3] = [
    "\"2000-01-01T00:00:00Z\"^^xsd:dateTime",
    "\"2000-01-01T12:00:00\"^^xsd:dateTime",
    "\"2000-01-03T00:00:00+01:00\"^^xsd:dateTime",
];
const FACETS: [&str; 4] = ["minInclusive", "minExclusive", "maxInclusive", "maxExclusive"];

/// Axioms that leave `:A` no finite model.
const ENDLESS: [&str; 3] = [
    "SubClassOf(ObjectUnionOf(:A :B) ObjectSomeValuesFrom(:r :B))",
    "SubClassOf(:A ObjectMaxCardinality(0 ObjectInverseOf(:r)))",
    "InverseFunctionalObjectProperty(:r)",
];

/// An ontology, and goals about it.
#[derive(Clone, Debug)]
pub struct Case {
    /// In functional syntax. A few that go together are one entry.
    pub axioms: Vec<String>,
    /// The same.
    pub goals: Vec<String>,
}

impl Case {
    /// A case with up to so many axioms, and three more for a key of data or for infinite models only.
    pub fn random(seed: u64, most: usize) -> Case {
        let mut rng = Rng::with_seed(seed);
        let (has_nominals, has_data, has_rules) = (rng.bool(), rng.u8(..4) == 0, rng.u8(..8) == 0);
        let mut maker = Maker { rng, has_nominals, has_data };
        let mut axioms = Vec::from_iter((0..maker.rng.usize(2..=most)).map(|_| maker.axiom()));
        if seed % 4 == 2 {
            axioms[0] = maker.rare_axiom();
        }
        axioms.extend(has_rules.then(|| maker.rule()));
        if has_data && seed.is_multiple_of(3) {
            axioms.extend(maker.data_key());
        }
        if seed.is_multiple_of(10) {
            axioms.extend(ENDLESS.map(String::from));
        }
        let goals = (0..4).map(|_| maker.axiom());
        let goals = ["SubClassOf(owl:Thing owl:Nothing)".into()].into_iter().chain(goals).collect();
        Case { axioms, goals }
    }

    /// The ontology on one line, with every name declared.
    pub fn document(&self) -> String {
        let kinds = [
            ("Class", &CLASSES[..]),
            ("NamedIndividual", &INDIVIDUALS),
            ("ObjectProperty", &SIMPLE),
            ("ObjectProperty", &COMPOSITE),
            ("DataProperty", &DATA),
        ];
        let declared = kinds.iter().flat_map(|(kind, names)| {
            names.iter().map(move |it| format!("Declaration({kind}({it}))"))
        });
        let body = Vec::from_iter(declared.chain(self.axioms.clone())).join(" ");
        format!(
            "Prefix(:=<http://example.org/>) Prefix(owl:=<http://www.w3.org/2002/07/owl#>) \
             Prefix(rdfs:=<http://www.w3.org/2000/01/rdf-schema#>) \
             Prefix(xsd:=<http://www.w3.org/2001/XMLSchema#>) Ontology({body})"
        )
    }
}

struct Maker {
    rng: Rng,
    has_nominals: bool,
    has_data: bool,
}

impl Maker {
    fn pick(&mut self, all: &[&str]) -> String {
        all[self.rng.usize(..all.len())].into()
    }

    /// Two different ones, since peers read a list with a repeated member as a shorter one.
    fn two(&mut self, make: impl Fn(&mut Maker) -> String) -> String {
        let one = make(self);
        let other = std::iter::repeat_with(|| make(self)).find(|it| *it != one).unwrap_or_default();
        format!("{one} {other}")
    }

    fn inverted(&mut self, all: &[&str]) -> String {
        let property = self.pick(all);
        if self.rng.u8(..3) == 0 { format!("ObjectInverseOf({property})") } else { property }
    }

    fn simple(&mut self) -> String {
        self.inverted(&SIMPLE)
    }

    fn role(&mut self) -> String {
        if self.rng.u8(..3) == 0 { self.inverted(&COMPOSITE) } else { self.simple() }
    }

    fn individual(&mut self) -> String {
        self.pick(&INDIVIDUALS)
    }

    fn range(&mut self) -> String {
        match self.rng.u8(..8) {
            0 => format!("DataOneOf({})", self.two(|it| it.pick(&LITERALS))),
            1 => format!("DataComplementOf({})", self.pick(&DATATYPES[..7])),
            2 => format!("DataUnionOf({})", self.two(|it| it.pick(&DATATYPES[..7]))),
            3 | 4 => {
                let facets =
                    self.two(|it| format!("xsd:{} {}", it.pick(&FACETS), it.pick(&LITERALS[..3])));
                format!("DatatypeRestriction({} {facets})", self.pick(&DATATYPES[..2]))
            }
            5 if self.rng.bool() => {
                let facet = self.pick(&["length", "minLength", "maxLength"]);
                format!("DatatypeRestriction(xsd:string xsd:{facet} {})", self.pick(&LITERALS[..3]))
            }
            5 => {
                let facets = self.two(|it| format!("xsd:{} {}", it.pick(&FACETS), it.pick(&TIMES)));
                format!("DatatypeRestriction(xsd:dateTime {facets})")
            }
            _ => self.pick(&DATATYPES),
        }
    }

    fn class(&mut self, depth: u32) -> String {
        let inner = |it: &mut Maker| it.class(depth - 1);
        let bound = self.pick(&["Min", "Max", "Max", "Exact"]);
        let count = self.rng.u8(1..4) - u8::from(self.rng.u8(..3) > 0 && bound != "Min").min(1);
        match if depth == 0 { u8::MAX } else { self.rng.u8(..20) } {
            0 => format!("ObjectIntersectionOf({})", self.two(inner)),
            1 | 2 => format!("ObjectUnionOf({})", self.two(inner)),
            3 => format!("ObjectComplementOf({})", inner(self)),
            4..=6 => format!("ObjectSomeValuesFrom({} {})", self.role(), inner(self)),
            7 | 8 => format!("ObjectAllValuesFrom({} {})", self.role(), inner(self)),
            9 => format!("Object{bound}Cardinality({count} {} {})", self.simple(), inner(self)),
            10 => format!("Object{bound}Cardinality({} {})", count.max(1), self.simple()),
            11 if self.rng.bool() => format!("ObjectHasSelf({})", self.simple()),
            12 if self.has_nominals => {
                format!("ObjectHasValue({} {})", self.role(), self.individual())
            }
            13 if self.has_nominals => format!("ObjectOneOf({})", self.two(Maker::individual)),
            14 if self.has_data => format!(
                "Data{}ValuesFrom({} {})",
                self.pick(&["Some", "All"]),
                self.pick(&DATA),
                self.range()
            ),
            15 if self.has_data => {
                format!("Data{bound}Cardinality({count} {} {})", self.pick(&DATA), self.range())
            }
            _ => self.pick(&CLASSES),
        }
    }

    fn chain(&mut self) -> String {
        let target = self.rng.usize(..COMPOSITE.len());
        let lower = [&SIMPLE[..], &COMPOSITE[..target]].concat();
        let mut links = Vec::from_iter((0..self.rng.usize(2..4)).map(|_| self.inverted(&lower)));
        match self.rng.u8(..3) {
            0 => links[0] = COMPOSITE[target].into(),
            1 => *links.last_mut().expect("it has two links") = COMPOSITE[target].into(),
            _ => {}
        }
        format!(
            "SubObjectPropertyOf(ObjectPropertyChain({}) {})",
            links.join(" "),
            COMPOSITE[target]
        )
    }

    fn axiom(&mut self) -> String {
        let characteristics =
            ["Functional", "InverseFunctional", "Functional", "Irreflexive", "Asymmetric"];
        match self.rng.u8(..32) {
            0..=2 => format!(
                "EquivalentClasses({})",
                self.two(|it| if it.rng.bool() { it.class(0) } else { it.class(2) })
            ),
            3 => format!("DisjointClasses({})", self.two(|it| it.class(1))),
            4 => format!("DisjointUnion({} {})", self.class(0), self.two(|it| it.class(0))),
            5 | 6 => format!("{}ObjectProperty({})", self.pick(&characteristics), self.simple()),
            7 => {
                format!("{}ObjectProperty({})", self.pick(&["Symmetric", "Reflexive"]), self.role())
            }
            8 => format!("TransitiveObjectProperty({})", self.pick(&COMPOSITE)),
            9 | 10 => self.chain(),
            11 | 12 => format!("SubObjectPropertyOf({} {})", self.simple(), self.role()),
            13 => format!("{}ObjectProperties(:r :s)", self.pick(&["Inverse", "Disjoint"])),
            14 | 15 => format!(
                "ObjectProperty{}({} {})",
                self.pick(&["Domain", "Range"]),
                self.role(),
                self.class(1)
            ),
            16 | 17 => format!("ClassAssertion({} {})", self.class(2), self.individual()),
            18 | 19 => format!(
                "ObjectPropertyAssertion({} {} {})",
                self.role(),
                self.individual(),
                self.individual()
            ),
            20 => format!(
                "NegativeObjectPropertyAssertion({} {})",
                self.simple(),
                self.two(Maker::individual)
            ),
            21 => format!(
                "{}({})",
                self.pick(&["SameIndividual", "DifferentIndividuals"]),
                self.two(Maker::individual)
            ),
            22 if self.has_data => {
                format!("DataPropertyRange({} {})", self.pick(&DATA), self.range())
            }
            23 if self.has_data => format!(
                "DataPropertyAssertion({} {} {})",
                self.pick(&DATA),
                self.individual(),
                self.pick(&LITERALS)
            ),
            24 if self.has_data => {
                self.pick(&["FunctionalDataProperty(:d)", "SubDataPropertyOf(:e :d)"])
            }
            25..=27 => format!("SubClassOf({} {})", self.class(1), self.class(2)),
            _ => format!("SubClassOf({} {})", self.class(0), self.class(2)),
        }
    }

    /// One with a constructor that few ontologies have, or that no goal may have.
    fn rare_axiom(&mut self) -> String {
        let (class, other) = (self.class(0), self.class(1));
        let (data, literal) = (self.pick(&DATA), self.pick(&LITERALS));
        let (role, individual) = (self.role(), self.individual());
        let quantifier = self.pick(&["Some", "All"]);
        match self.rng.u8(..if self.has_data { 16 } else { 8 }) {
            0 => format!("SubClassOf(owl:Thing {})", self.class(2)),
            1 => format!("SubClassOf({class} ObjectAllValuesFrom({role} owl:Nothing))"),
            2 => format!("EquivalentObjectProperties({})", self.two(Maker::simple)),
            3 => format!(
                "ObjectPropertyAssertion({role} {individual} _:x) ClassAssertion({other} _:x)"
            ),
            4 => format!(
                "SubClassOf({class} Object{quantifier}ValuesFrom(owl:topObjectProperty {other}))"
            ),
            5 => format!("SubObjectPropertyOf({role} owl:bottomObjectProperty)"),
            6 => format!("DisjointObjectProperties({})", self.two(Maker::simple)),
            7 => "DifferentIndividuals(:a :b :c)".into(),
            8 => format!("DataPropertyDomain({data} {other})"),
            9 => format!("NegativeDataPropertyAssertion({data} {individual} {literal})"),
            10 => "DisjointDataProperties(:d :e)".into(),
            11 => "EquivalentDataProperties(:d :e)".into(),
            12 | 13 => format!("EquivalentClasses({class} DataHasValue({data} {literal}))"),
            14 => format!(
                "SubClassOf({class} Data{quantifier}ValuesFrom({data} DataIntersectionOf({})))",
                self.two(Maker::range)
            ),
            _ => format!(
                "Declaration(Datatype(:T)) DatatypeDefinition(:T {}) \
                 SubClassOf({class} Data{quantifier}ValuesFrom({data} :T))",
                self.range()
            ),
        }
    }

    /// A key, and two individuals that may come to share its value.
    fn data_key(&mut self) -> [String; 3] {
        let mut valued = |individual: &str| {
            let range = format!("DataOneOf({})", self.pick(&LITERALS[..2]));
            let range = if self.rng.bool() { range } else { self.range() };
            format!(
                "ClassAssertion(ObjectIntersectionOf(:A DataSomeValuesFrom(:d {range})) {individual})"
            )
        };
        [valued(":a"), valued(":b"), "HasKey(:A () (:d))".into()]
    }

    fn rule(&mut self) -> String {
        let [x, y] = ["Variable(:x)", "Variable(:y)"];
        let head = match self.rng.u8(..3) {
            0 => format!("ClassAtom({} {y})", self.class(0)),
            1 => format!("ObjectPropertyAtom({} {y} {x})", self.pick(&SIMPLE)),
            _ => return format!("HasKey({} ({}) ())", self.class(0), self.pick(&SIMPLE)),
        };
        format!(
            "DLSafeRule(Body(ClassAtom({} {x}) ObjectPropertyAtom({} {x} {y})) Head({head}))",
            self.class(0),
            self.pick(&SIMPLE)
        )
    }
}
