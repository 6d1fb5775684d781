//! Writes terms in Manchester syntax, an axiom to a line.

use crate::owl::functional::{Writer, push_iri};
use crate::owl::literal::Value;
use crate::owl::names::Names;
use crate::owl::vocabulary::{LITERAL, THING, standard_name};
use crate::owl::{Op, TermId, Terms};

/// The facets as Manchester syntax writes them, by their local names.
const FACETS: [(&str, &str); 4] =
    [("minInclusive", ">="), ("minExclusive", ">"), ("maxInclusive", "<="), ("maxExclusive", "<")];

pub fn write(terms: &Terms, names: &Names, term: TermId) -> String {
    let mut printer = Printer { terms, names, out: String::new() };
    printer.term(term);
    printer.out
}

struct Printer<'a> {
    terms: &'a Terms,
    names: &'a Names,
    out: String,
}

impl Printer<'_> {
    fn term(&mut self, term: TermId) {
        use Op::*;
        let terms = self.terms;
        let args = terms.args(term);
        match terms.op(term) {
            op if op.is_entity() => self.names.push_short(&mut self.out, terms.text(term)),
            TypedLiteral
                if matches!(
                    Value::of(terms, term),
                    Some(Value::Typed(_, "integer" | "decimal"))
                ) =>
            {
                self.out += terms.text(args[0]);
            }
            Facet => self.facet(args[0], args[1]),
            ObjectInverseOf => self.prefix("inverse ", args[0]),
            ObjectPropertyChain => self.joined(args, " o ", Self::term),

            ObjectIntersectionOf | DataIntersectionOf => self.joined(args, " and ", Self::operand),
            ObjectUnionOf | DataUnionOf => self.joined(args, " or ", Self::operand),
            ObjectComplementOf | DataComplementOf => self.prefix("not ", args[0]),
            ObjectOneOf | DataOneOf => self.list("{", args, "}"),
            DatatypeRestriction => {
                self.operand(args[0]);
                self.list("[", &args[1..], "]");
            }
            ObjectSomeValuesFrom | DataSomeValuesFrom => self.joined(args, " some ", Self::operand),
            ObjectAllValuesFrom | DataAllValuesFrom => self.joined(args, " only ", Self::operand),
            ObjectHasValue | DataHasValue => self.joined(args, " value ", Self::operand),
            ObjectHasSelf => {
                self.operand(args[0]);
                self.out += " Self";
            }
            ObjectMinCardinality | DataMinCardinality => self.cardinality(" min ", args),
            ObjectMaxCardinality | DataMaxCardinality => self.cardinality(" max ", args),
            ObjectExactCardinality | DataExactCardinality => self.cardinality(" exactly ", args),

            SubClassOf => self.infix(" SubClassOf ", args),
            SubObjectPropertyOf | SubDataPropertyOf => self.infix(" SubPropertyOf ", args),
            EquivalentClasses => self.many("EquivalentClasses: ", " EquivalentTo ", args),
            EquivalentObjectProperties | EquivalentDataProperties => {
                self.many("EquivalentProperties: ", " EquivalentTo ", args);
            }
            DatatypeDefinition => self.infix(" EquivalentTo ", args),
            DisjointClasses => self.many("DisjointClasses: ", " DisjointWith ", args),
            DisjointObjectProperties | DisjointDataProperties => {
                self.many("DisjointProperties: ", " DisjointWith ", args);
            }
            DisjointUnion => self.infix(" DisjointUnionOf ", args),
            InverseObjectProperties => self.infix(" InverseOf ", args),
            ObjectPropertyDomain | DataPropertyDomain => self.infix(" Domain ", args),
            ObjectPropertyRange | DataPropertyRange => self.infix(" Range ", args),
            FunctionalObjectProperty | FunctionalDataProperty => {
                self.prefix("Functional: ", args[0])
            }
            op @ (InverseFunctionalObjectProperty
            | ReflexiveObjectProperty
            | IrreflexiveObjectProperty
            | SymmetricObjectProperty
            | AsymmetricObjectProperty
            | TransitiveObjectProperty) => {
                self.prefix(&op.name().replace("ObjectProperty", ": "), args[0]);
            }
            HasKey => self.infix(" HasKey ", args),
            SameIndividual => self.many("SameIndividual: ", " SameAs ", args),
            DifferentIndividuals => self.many("DifferentIndividuals: ", " DifferentFrom ", args),
            ClassAssertion => self.infix(" Type ", &[args[1], args[0]]),
            ObjectPropertyAssertion | DataPropertyAssertion => self.edge(args),
            NegativeObjectPropertyAssertion | NegativeDataPropertyAssertion => {
                self.out += "not (";
                self.edge(args);
                self.out += ")";
            }
            _ => Writer { terms, names: Some(self.names) }.push(&mut self.out, term),
        }
    }

    /// A term, in parentheses if it has words at its top level.
    fn operand(&mut self, term: TermId) {
        use Op::*;
        match self.terms.op(term) {
            op if op <= ObjectInverseOf => self.term(term),
            ObjectOneOf | DataOneOf | DatatypeRestriction => self.term(term),
            _ => self.list("(", &[term], ")"),
        }
    }

    fn joined(&mut self, items: &[TermId], separator: &str, each: fn(&mut Self, TermId)) {
        for (position, &item) in items.iter().enumerate() {
            self.out += if position > 0 { separator } else { "" };
            each(self, item);
        }
    }

    fn list(&mut self, open: &str, items: &[TermId], close: &str) {
        self.out += open;
        self.joined(items, ", ", Self::term);
        self.out += close;
    }

    fn prefix(&mut self, keyword: &str, operand: TermId) {
        self.out += keyword;
        self.operand(operand);
    }

    fn infix(&mut self, keyword: &str, args: &[TermId]) {
        self.term(args[0]);
        self.list(keyword, &args[1..], "");
    }

    fn many(&mut self, heading: &str, keyword: &str, args: &[TermId]) {
        if args.len() == 2 { self.infix(keyword, args) } else { self.list(heading, args, "") }
    }

    fn edge(&mut self, args: &[TermId]) {
        self.joined(&[args[1], args[0], args[2]], " ", Self::term);
    }

    fn cardinality(&mut self, keyword: &str, args: &[TermId]) {
        self.joined(&[args[1], args[0]], keyword, Self::term);
        if !self.terms.is(args[2], THING) && !self.terms.is(args[2], LITERAL) {
            self.prefix(" ", args[2]);
        }
    }

    fn facet(&mut self, facet: TermId, value: TermId) {
        let iri = self.terms.text(facet);
        match standard_name(iri) {
            Some(("xsd", name @ ("length" | "minLength" | "maxLength" | "pattern")))
            | Some(("rdf", name @ "langRange")) => self.out += name,
            standard => match FACETS.iter().find(|it| Some(("xsd", it.0)) == standard) {
                Some((_, sign)) => self.out += sign,
                None => push_iri(&mut self.out, iri),
            },
        }
        self.prefix(" ", value);
    }
}
