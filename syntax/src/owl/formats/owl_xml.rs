//! OWL/XML, whose elements are the constructors of functional syntax.

use hashbrown::HashMap;

use super::input::{Input, check_namespace};
use super::rule;
use super::xml::{Element, Xml};
use crate::Error;
use crate::owl::functional::write;
use crate::owl::vocabulary::{LABEL, STANDARD_PREFIXES};
use crate::owl::{Builder, Op, TermId};

struct Reader<'a> {
    input: &'a Input<'a>,
    builder: &'a mut Builder,
    base: String,
    prefixes: HashMap<String, String>,
}

/// Adds an OWL/XML file to the builder.
pub fn read(input: &Input, base: &str, builder: &mut Builder) -> Result<(), Error> {
    let mut xml = Xml::open(input.text, input.path)?;
    for iri in ["ontologyIRI", "versionIRI"].into_iter().filter_map(|it| xml.root.get(it)) {
        builder.ontology_iris.push((iri.into(), input.file));
    }
    let base = xml.root.get("xml:base").or(xml.root.get("ontologyIRI")).unwrap_or(base).to_owned();
    check_namespace(&base).map_err(|cause| xml.error(cause))?;
    let prefixes = STANDARD_PREFIXES.map(|(name, iri)| (name.into(), iri.into())).into();
    let mut reader = Reader { input, builder, base, prefixes };
    while let Some(element) = xml.child()? {
        reader.statement(&element)?;
    }
    Ok(())
}

/// The children of an element that are not annotations.
fn operands<'a>(element: &'a Element) -> impl Iterator<Item = &'a Element<'a>> {
    element.children.iter().filter(|it| it.name != "Annotation")
}

impl Reader<'_> {
    fn statement(&mut self, element: &Element) -> Result<(), Error> {
        let source = self.input.source(element.span.clone());
        match element.name {
            "Prefix" => {
                let (name, iri) =
                    (element.get("name").unwrap_or(""), self.attribute(element, "IRI")?);
                check_namespace(iri).map_err(|cause| self.error(element, cause))?;
                self.builder.prefix(name, iri);
                self.prefixes.insert(name.into(), iri.into());
            }
            "Import" => self.builder.import(element.text.trim(), source),
            "Annotation" | "SubAnnotationPropertyOf" => {}
            "AnnotationPropertyDomain" | "AnnotationPropertyRange" => {}
            "AnnotationAssertion" => {
                if let [property, subject, value] = operands(element).collect::<Vec<_>>()[..]
                    && value.name == "Literal"
                    && self.iri(property).is_some_and(|it| it == LABEL)
                    && let Some(subject) = self.iri(subject)
                {
                    self.builder.label(&subject, &value.text, value.get("xml:lang").unwrap_or(""));
                }
            }
            "Declaration" => operands(element).try_for_each(|entity| self.declare(entity))?,
            "DLSafeRule" => {
                let text = self.in_rule(element)?;
                self.builder.left_out(Op::DLSafeRule, &text, source);
            }
            name if Op::from_keyword(name).is_some_and(|it| it >= Op::SubClassOf) => {
                let axiom = self.term(element)?;
                self.builder.axiom(axiom, source);
            }
            name => return Err(self.error(element, format!("expected an axiom, not {name:?}"))),
        }
        Ok(())
    }

    fn declare(&mut self, entity: &Element) -> Result<(), Error> {
        if entity.name == "AnnotationProperty" {
            self.builder.annotation_properties.extend(self.iri(entity));
        } else if Op::named(entity.name).is_some_and(Op::is_entity) {
            let entity = self.term(entity)?;
            self.builder.declare(entity);
        } else {
            return Err(self.error(entity, format!("expected an entity, not {:?}", entity.name)));
        }
        Ok(())
    }

    fn term(&mut self, element: &Element) -> Result<TermId, Error> {
        let mut args = Vec::new();
        let op = match (element.name, Op::named(element.name)) {
            (_, Some(op)) if op.is_entity() => {
                let iri = self.name(element)?;
                return Ok(self.builder.terms.leaf(op, &iri));
            }
            ("AnonymousIndividual", _) => {
                let label = self.attribute(element, "nodeID")?;
                return Ok(self.builder.anonymous(self.input.file, label));
            }
            ("Literal", _) => {
                let language = element.get("xml:lang").unwrap_or("");
                let datatype = element.get("datatypeIRI").filter(|_| language.is_empty());
                // rdf:PlainLiteral comes here without the @ that its lexical forms end in.
                return Ok(match datatype.filter(|it| !it.ends_with("-ns#PlainLiteral")) {
                    Some(datatype) => {
                        self.builder.terms.literal(&element.text, &self.absolute(datatype))
                    }
                    None => self.builder.terms.string(&element.text, language),
                });
            }
            ("FacetRestriction", _) => {
                let facet = self.attribute(element, "facet")?;
                args.push(self.builder.terms.leaf(Op::Text, facet));
                Op::Facet
            }
            (name, _) => Op::from_keyword(name)
                .ok_or_else(|| self.error(element, format!("OWL has no element {name:?}")))?,
        };
        if element.name.ends_with("Cardinality") {
            let digits = self.attribute(element, "cardinality")?;
            args.push(
                self.builder.terms.number(digits.trim()).map_err(|it| self.error(element, it))?,
            );
        }
        for operand in operands(element) {
            args.push(self.term(operand)?);
        }
        self.builder.terms.make(op, &args).map_err(|cause| self.error(element, cause))
    }

    fn in_rule(&mut self, element: &Element) -> Result<String, Error> {
        let mut args = Vec::new();
        match element.name {
            "Variable" => return Ok(rule::variable(&self.name(element)?)),
            "BuiltInAtom" => args.push(rule::iri(&self.name(element)?)),
            name if name.ends_with("Atom") || matches!(name, "DLSafeRule" | "Body" | "Head") => {}
            _ => return self.term(element).map(|term| write(&self.builder.terms, term)),
        }
        for operand in operands(element) {
            args.push(self.in_rule(operand)?);
        }
        Ok(rule::call(element.name, &args))
    }

    fn name(&self, element: &Element) -> Result<String, Error> {
        self.iri(element).ok_or_else(|| match element.get("abbreviatedIRI") {
            Some(name) => self.error(element, format!("the prefix of {name:?} is not declared")),
            None => self.error(element, format!("{} needs an IRI", element.name)),
        })
    }

    /// The IRI that an element holds as its text, or has as an attribute.
    fn iri(&self, element: &Element) -> Option<String> {
        let written = |name, attribute| match element.name == name {
            true => Some(element.text.trim()),
            false => element.get(attribute),
        };
        written("IRI", "IRI").map(|it| self.absolute(it)).or_else(|| {
            let name = written("AbbreviatedIRI", "abbreviatedIRI")?;
            let (prefix, local) = name.split_once(':').unwrap_or(("", name));
            Some([self.prefixes.get(prefix)?, local].concat())
        })
    }

    /// The OWL API, which writes nearly all of these files, shortens an IRI by cutting the base
    /// off its front, which is not how relative references work.
    fn absolute(&self, iri: &str) -> String {
        match iri.find([':', '/', '#', '?']).map(|at| iri.as_bytes()[at]) {
            Some(b':') => iri.into(),
            _ if iri.starts_with('#') => [self.base.trim_end_matches('#'), iri].concat(),
            _ => [&self.base, iri].concat(),
        }
    }

    fn attribute<'e>(&self, element: &'e Element, name: &str) -> Result<&'e str, Error> {
        let missing =
            || self.error(element, format!("{} needs the attribute {name}", element.name));
        element.get(name).ok_or_else(missing)
    }

    fn error(&self, element: &Element, message: String) -> Error {
        self.input.error(element.span.start, message)
    }
}
