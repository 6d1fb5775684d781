//! What the names in a Manchester file stand for.

use hashbrown::HashMap;

use super::expressions::Scope;
use super::lexer::{Lexer, number_type, starts_frame};
use crate::Error;
use crate::owl::formats::input::{HASH_IN_NAME, Input, check_namespace};
use crate::owl::formats::loader::no_ontology;
use crate::owl::formats::rdf::is_datatype;
use crate::owl::functional::unescape;
use crate::owl::vocabulary::{BOTTOM_DATA_PROPERTY, OWL, STANDARD_PREFIXES, TOP_DATA_PROPERTY};
use crate::owl::{Builder, FileId, Op, TermId, Terms};

/// The prefixes of a file.
pub struct Header {
    prefixes: HashMap<String, String>,
}

impl Header {
    /// Reads the prefixes, and hands on the imports and the declarations: a name may be used
    /// before the frame that says what it is.
    pub fn read(input: &Input, base: &str, builder: &mut Builder) -> Result<Header, Error> {
        let prefixes = STANDARD_PREFIXES.map(|(name, iri)| (name.into(), iri.into())).into();
        let mut header = Header { prefixes };
        let mut lexer = Lexer::new(input.text);
        let (mut has_header, mut has_frame) = (false, false);
        while !lexer.token.is_empty() {
            let keyword = lexer.advance();
            match keyword {
                "Prefix:" => {}
                "Ontology:" | "Import:" => has_header = true,
                _ => has_frame |= starts_frame(keyword),
            }
            let iri =
                |at: Lexer| header.iri(at.token).map_err(|cause| input.error(at.start, cause));
            let op = match keyword {
                "Prefix:" => {
                    let start = lexer.start;
                    let (Some(name), [b'<', .., b'>']) =
                        (lexer.prefix_name(), lexer.token.as_bytes())
                    else {
                        return Err(input.error(start, "expected a prefix such as ex: <...>"));
                    };
                    let iri = iri(lexer)?;
                    check_namespace(&iri).map_err(|cause| input.error(lexer.start, cause))?;
                    if has_frame && header.prefixes.get(name).is_some_and(|it| *it != iri) {
                        let message = format!("the prefix {name}: has had another meaning so far");
                        return Err(input.error(lexer.start, message));
                    }
                    builder.prefix(name, &iri);
                    header.prefixes.insert(name.into(), iri);
                    continue;
                }
                "Ontology:" => {
                    let mut own = None;
                    // More names are a frame or an import that has lost its colon.
                    for position in 0.. {
                        if !lexer.at_name() {
                            break;
                        }
                        if position == 2 || !lexer.token.contains([':', '<']) {
                            let cause =
                                "expected a keyword with a colon, such as Import: or Class:";
                            return Err(input.error(lexer.start, cause));
                        }
                        builder.ontology_iris.push((iri(lexer)?, input.file));
                        own = own.or(iri(lexer).ok());
                        lexer.advance();
                    }
                    let default =
                        format!("{}#", own.as_deref().unwrap_or(base).trim_end_matches('#'));
                    check_namespace(&default).map_err(|cause| input.error(lexer.start, cause))?;
                    header.prefixes.entry(String::new()).or_insert(default);
                    continue;
                }
                "Import:" => {
                    builder.import(&iri(lexer)?, input.source(lexer.start..lexer.start));
                    continue;
                }
                "AnnotationProperty:" => {
                    builder.annotation_properties.extend(iri(lexer).ok());
                    continue;
                }
                "Class:" => Op::Class,
                "Datatype:" => Op::Datatype,
                "ObjectProperty:" => Op::ObjectProperty,
                "DataProperty:" => Op::DataProperty,
                "Individual:" => Op::NamedIndividual,
                _ => continue,
            };
            // The subject of a frame can also be an expression.
            let alone = matches!(lexer.after().token.as_bytes(), [] | [.., b':']);
            if alone && lexer.at_name() && !lexer.token.starts_with("_:") {
                header.prefixes.entry_ref("").or_insert_with(|| format!("{base}#"));
                let iri =
                    header.iri(lexer.token).map_err(|cause| input.error(lexer.start, cause))?;
                let entity = builder.terms.leaf(op, &iri);
                builder.declare(entity);
            }
        }
        if has_header || has_frame { Ok(header) } else { Err(no_ontology(input.path)) }
    }

    pub(super) fn iri(&self, name: &str) -> Result<String, String> {
        if let Some(iri) = name.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
            return Ok(unescape(iri).into());
        }
        if name.starts_with('\'') {
            return Err(format!("in a file, a name is an IRI and not a label such as {name:?}"));
        }
        if name.contains('#') {
            return Err(HASH_IN_NAME.into());
        }
        let (prefix, local) = name.split_once(':').unwrap_or(("", name));
        let namespace = self.prefixes.get(prefix);
        let namespace =
            namespace.ok_or_else(|| format!("the prefix of {name:?} is not declared"))?;
        Ok([namespace, local].concat())
    }
}

pub struct FileScope<'a> {
    pub header: &'a Header,
    pub builder: &'a mut Builder,
    pub file: FileId,
}

impl FileScope<'_> {
    /// Whether an IRI is built in, declared or already used as this kind of entity.
    pub fn knows(&self, op: Op, iri: &str) -> bool {
        self.builder.terms.find_leaf(op, iri).is_some()
            || (op == Op::Datatype && is_datatype(iri))
            || (op == Op::DataProperty && [TOP_DATA_PROPERTY, BOTTOM_DATA_PROPERTY].contains(&iri))
    }
}

impl Scope for FileScope<'_> {
    const IS_FILE: bool = true;

    fn terms(&mut self) -> &mut Terms {
        &mut self.builder.terms
    }

    fn entity(&mut self, name: &str, kinds: &[Op]) -> Result<TermId, String> {
        let mut iri = self.header.iri(name);
        // The OWL API reads these as OWL's own, where the W3C's grammar has the default prefix.
        if matches!(name, "Thing" | "Nothing") && kinds[0] == Op::Class {
            if iri.is_ok_and(|it| it != [OWL, name].concat() && self.knows(Op::Class, &it)) {
                return Err(format!(
                    "{name} may be the built-in class or the file's own; write owl:{name} or :{name}"
                ));
            }
            iri = Ok([OWL, name].concat());
        }
        let iri = iri?;
        let op = kinds.iter().copied().find(|&op| self.knows(op, &iri)).unwrap_or(kinds[0]);
        let is_bare_datatype = matches!(name, "integer" | "decimal" | "float" | "string");
        if op == Op::Class
            && !self.knows(op, &iri)
            && (is_bare_datatype || self.knows(Op::Datatype, &iri))
        {
            return Err(format!(
                "expected a class, found the datatype {name:?}; a data range with `and` or `or` needs parentheses"
            ));
        }
        let is_literal = number_type(name).is_some()
            || ["true", "false"].iter().any(|it| name.eq_ignore_ascii_case(it));
        if op == Op::NamedIndividual && is_literal && !self.knows(op, &iri) {
            return Err(format!("expected an individual, found the literal {name}"));
        }
        Ok(self.builder.terms.leaf(op, &iri))
    }

    fn anonymous(&mut self, label: &str) -> TermId {
        self.builder.anonymous(self.file, label)
    }

    fn is_class(&self, name: &str) -> bool {
        self.header.iri(name).is_ok_and(|iri| self.knows(Op::Class, &iri))
    }

    fn is_datatype(&self, name: &str) -> bool {
        self.header.iri(name).is_ok_and(|iri| self.knows(Op::Datatype, &iri))
    }
}
