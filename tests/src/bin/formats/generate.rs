//! Ontologies that import each other, over all of OWL 2, with names and literals that are hard to write.

use fastrand::Rng;

/// In a template, `%` and a letter stand for a random term of that kind.
const AXIOMS: &[&str] = &[
    "SubClassOf(%a%c %C)",
    "SubClassOf(%a%c %C)",
    "SubClassOf(%a%c ObjectSomeValuesFrom(%p %c))",
    "SubClassOf(%a%C %C)",
    "EquivalentClasses(%a%c %C)",
    "EquivalentClasses(%a%c ObjectIntersectionOf(%c ObjectSomeValuesFrom(%p %c)))",
    "EquivalentClasses(%a%c %c %C)",
    "DisjointClasses(%a%c %C)",
    "DisjointClasses(%a%c %c %c ObjectSomeValuesFrom(%p %c))",
    "DisjointUnion(%a%c %c %c %c)",
    "SubObjectPropertyOf(%a%p %P)",
    "SubObjectPropertyOf(%aObjectPropertyChain(%P %p) %p)",
    "SubObjectPropertyOf(%aObjectPropertyChain(%p %p %p) %p)",
    "EquivalentObjectProperties(%a%p %P)",
    "DisjointObjectProperties(%a%p %p %p)",
    "InverseObjectProperties(%a%p %p)",
    "ObjectPropertyDomain(%a%P %C)",
    "ObjectPropertyRange(%a%p %C)",
    "FunctionalObjectProperty(%a%p)",
    "InverseFunctionalObjectProperty(%a%p)",
    "ReflexiveObjectProperty(%a%p)",
    "IrreflexiveObjectProperty(%a%p)",
    "SymmetricObjectProperty(%a%p)",
    "AsymmetricObjectProperty(%a%p)",
    "TransitiveObjectProperty(%a%P)",
    "SubDataPropertyOf(%a%d %d)",
    "EquivalentDataProperties(%a%d %d)",
    "DisjointDataProperties(%a%d %d %d)",
    "DataPropertyDomain(%a%d %C)",
    "DataPropertyRange(%a%d %D)",
    "FunctionalDataProperty(%a%d)",
    "DatatypeDefinition(%a%u DatatypeRestriction(xsd:integer xsd:maxExclusive \"9\"^^xsd:integer))",
    "HasKey(%a%c (%p) (%d))",
    "SameIndividual(%a%i %i %i)",
    "DifferentIndividuals(%a%i %i %i)",
    "ClassAssertion(%a%C %I)",
    "ObjectPropertyAssertion(%a%P %i %I)",
    "NegativeObjectPropertyAssertion(%a%p %i %i)",
    "DataPropertyAssertion(%a%d %I %v)",
    "DataPropertyAssertion(%a%d %i %v)",
    "NegativeDataPropertyAssertion(%a%d %i %v)",
    "AnnotationAssertion(%ardfs:label %c %s)",
    "AnnotationAssertion(%a%n %i %v)",
    "AnnotationAssertion(%n %c %c)",
    "SubAnnotationPropertyOf(%n rdfs:comment)",
    "AnnotationPropertyDomain(%n %c)",
];

const CLASSES: &[&str] = &[
    "ObjectIntersectionOf(%C %C)",
    "ObjectUnionOf(%c %C %C)",
    "ObjectComplementOf(%C)",
    "ObjectOneOf(%i %i)",
    "ObjectSomeValuesFrom(%P %C)",
    "ObjectAllValuesFrom(%P %C)",
    "ObjectHasValue(%P %i)",
    "ObjectHasSelf(%P)",
    "ObjectMinCardinality(%k %P %C)",
    "ObjectMaxCardinality(%k %P)",
    "ObjectExactCardinality(%k %P %C)",
    "DataSomeValuesFrom(%d %D)",
    "DataAllValuesFrom(%d %D)",
    "DataHasValue(%d %v)",
    "DataMinCardinality(%k %d)",
    "DataMaxCardinality(%k %d %D)",
    "DataExactCardinality(%k %d %D)",
    "owl:Thing",
    "owl:Nothing",
];

const RANGES: &[&str] = &[
    "DataIntersectionOf(%D %D)",
    "DataUnionOf(%D %D)",
    "DataComplementOf(%D)",
    "DataOneOf(%v %v)",
    "DatatypeRestriction(xsd:decimal xsd:minInclusive \"-1.5\"^^xsd:decimal xsd:maxExclusive \"7\"^^xsd:integer)",
    "DatatypeRestriction(xsd:string xsd:pattern \"a\\\\d+\")",
];

const STRINGS: &[&str] = &[
    r#""x""#,
    r#""""#,
    r#"" a  b ""#,
    r#""chat"@fr"#,
    r#""colour"@en-GB"#,
    r#""say \"no\" \\ 'n' \\n""#,
    "\"two\nlines\"",
    r#""<b> & ]]> &amp; # ! {a=b} (""#,
    r#""é 語 𝔸""#,
    r#""Class: a@b""#,
];

const VALUES: &[&str] = &[
    r#""5"^^xsd:integer"#,
    r#""-07"^^xsd:int"#,
    r#""1.50"^^xsd:decimal"#,
    r#""2"^^xsd:decimal"#,
    r#""1.5"^^xsd:float"#,
    r#""-INF"^^xsd:float"#,
    r#""1.0E-3"^^xsd:double"#,
    r#""1/3"^^owl:rational"#,
    r#""true"^^xsd:boolean"#,
    r#""2020-02-29T12:00:00+01:00"^^xsd:dateTime"#,
    r#""2020-01-01"^^xsd:date"#,
    r#""0fB7"^^xsd:hexBinary"#,
    r#""http://e/a?b=1&c"^^xsd:anyURI"#,
    r#""a b"^^xsd:token"#,
    r#""<p xmlns=\"urn:h\">a<b></b></p>"^^rdf:XMLLiteral"#,
];

/// What the names of a closure start with. Some extend the IRI of an ontology in it.
const NAMESPACES: &[&str] = &[
    "http://example.org/m0#",
    "http://example.org/m0/",
    "http://example.org/m01#",
    "http://example.org/m1/terms/",
    "https://example.com/a%20b?x=1&y=",
    "urn:example:",
];

/// How local names begin and end.
const SHAPES: &[(&str, &str)] =
    &[("", ""), ("", ""), ("", "-a.b"), ("1", ""), ("é", "_語"), ("", "."), ("", "%2F")];

const OBO: &str = "http://purl.obolibrary.org/obo/";

/// The kinds of entity: each one's letter in templates and names, and its keyword.
const KINDS: [(char, &str); 6] = [
    ('c', "Class"),
    ('p', "ObjectProperty"),
    ('d', "DataProperty"),
    ('i', "NamedIndividual"),
    ('u', "Datatype"),
    ('n', "AnnotationProperty"),
];
const NAMES_OF_A_KIND: usize = 4;

/// One ontology.
pub struct Module {
    pub iri: String,
    pub version: Option<String>,
    /// The IRI or the version IRI.
    pub imported_as: String,
    /// By their positions.
    pub imports: Vec<usize>,
    /// With the declarations.
    pub axioms: String,
}

/// An ontology, and all that it imports.
pub struct Closure {
    pub modules: Vec<Module>,
    /// Whether the names are those of OBO.
    pub is_obo: bool,
    prefixes: String,
}

struct Generator<'a> {
    rng: &'a mut Rng,
    names: Vec<[String; NAMES_OF_A_KIND]>,
    module: usize,
}

impl Closure {
    pub fn random(rng: &mut Rng) -> Closure {
        let (count, is_obo) = (rng.usize(1..=4), rng.u8(..3) == 0);
        let spaces = [(); 2].map(|()| pick(rng, NAMESPACES));
        let mut name = |letter: char, number: usize| {
            let (space, (start, end)) = (pick(rng, &spaces), pick(rng, SHAPES));
            match is_obo {
                true => format!("<{OBO}{}_000000{number}>", letter.to_ascii_uppercase()),
                false => format!("<{space}{start}{letter}{number}{end}>"),
            }
        };
        let names = KINDS.map(|(letter, _)| std::array::from_fn(|it| name(letter, it))).to_vec();
        let mut generator = Generator { rng, names, module: 0 };
        let mut modules: Vec<_> = (0..count).map(|it| generator.module(it, is_obo)).collect();
        let Generator { rng, names, .. } = generator;
        for imported in 1..count {
            modules[rng.usize(..imported)].imports.push(imported);
        }
        // A diamond or a cycle.
        let (from, to) = (rng.usize(..count), rng.usize(..count));
        if from != to && !modules[from].imports.contains(&to) {
            modules[from].imports.push(to);
        }
        for (names, (_, keyword)) in names.iter().zip(KINDS) {
            for name in names {
                modules[rng.usize(..count)].axioms += &format!("Declaration({keyword}({name})) ");
            }
        }
        // In Turtle the OWL API would write `:` both for this prefix and for the ontology's own IRI.
        let is_own = |space: &&str| ["/m0#", "/m0/"].iter().any(|it| space.ends_with(it));
        let is_free = |name: &str| !name.is_empty() || !spaces.iter().any(is_own);
        let prefixes = [("", spaces[0]), ("ex", spaces[1]), ("obo", OBO)]
            .into_iter()
            .filter(|it| rng.bool() && is_free(it.0));
        let prefixes = prefixes.map(|(name, iri)| format!("Prefix({name}:=<{iri}>) ")).collect();
        Closure { modules, is_obo, prefixes }
    }

    /// One module in functional syntax, without its imports.
    pub fn text(&self, module: &Module) -> String {
        let version = module.version.as_ref().map_or(String::new(), |it| format!("<{it}>"));
        format!("{}Ontology(<{}> {version} {})", self.prefixes, module.iri, module.axioms)
    }

    /// All the axioms in one ontology.
    pub fn merged(&self) -> String {
        format!("Ontology({})", self.modules.iter().map(|it| &*it.axioms).collect::<String>())
    }
}

impl Generator<'_> {
    fn module(&mut self, number: usize, is_obo: bool) -> Module {
        self.module = number;
        let (iri, version) = match (is_obo, self.rng.u8(..3)) {
            (true, _) => {
                (format!("{OBO}m{number}.owl"), format!("{OBO}m{number}/2.0/m{number}.owl"))
            }
            (_, end) => {
                let end = ["", ".owl", "/"][usize::from(end)];
                (
                    format!("http://example.org/m{number}{end}"),
                    format!("http://example.org/2.0/m{number}{end}"),
                )
            }
        };
        let version = self.rng.bool().then_some(version);
        let imported_as = version.clone().filter(|_| self.rng.bool()).unwrap_or(iri.clone());
        // Whatever a format loses, this shows that the module was read.
        let mut axioms = format!("SubClassOf(<{OBO}M_{number}> <{OBO}M_9>) ");
        for _ in 0..self.rng.usize(..6) {
            let template = pick(self.rng, AXIOMS);
            axioms += &(self.fill(template, 2) + " ");
        }
        Module { iri, version, imported_as, imports: Vec::new(), axioms }
    }

    fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut pieces = template.split('%');
        let mut text = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            let (letter, rest) = piece.split_at(1);
            text += &(self.term(letter, depth) + rest);
        }
        text
    }

    fn term(&mut self, letter: &str, depth: u32) -> String {
        if let Some(kind) = KINDS.iter().position(|it| letter.starts_with(it.0)) {
            return self.names[kind][self.rng.usize(..NAMES_OF_A_KIND)].clone();
        }
        let (nested, rare) = (depth > 0 && self.rng.bool(), self.rng.u8(..6) == 0);
        let options: &[&str] = match letter {
            "C" if nested => CLASSES,
            "C" => &["%c"],
            "D" if nested => RANGES,
            "D" => &[
                "xsd:integer",
                "xsd:string",
                "xsd:dateTime",
                "rdfs:Literal",
                "rdf:PlainLiteral",
                "%u",
            ],
            "P" if rare => &["ObjectInverseOf(%p)", "ObjectInverseOf(%p)", "owl:topObjectProperty"],
            "P" => &["%p"],
            "I" if rare => return format!("_:x{}", self.module),
            "I" => &["%i"],
            "k" => &["0", "1", "12"],
            "a" if rare => {
                &["Annotation(%n %s) ", "Annotation(Annotation(%n %v) rdfs:seeAlso %c) "]
            }
            "a" => &[""],
            "v" if self.rng.bool() => VALUES,
            _ => STRINGS,
        };
        let template = pick(self.rng, options);
        self.fill(template, depth.saturating_sub(1))
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}
