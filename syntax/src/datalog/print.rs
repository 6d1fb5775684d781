//! Prints values, facts and literals in a program's own dialect.

use whycert_certs::datalog::{
    Aggregate, Atom, Constant, Fold, Function, Literal, RelationId, Rule, RuleId, Term, Test, Value,
};

use super::Dialect::{self, Classic, Nemo, Souffle};
use super::Document;
use super::constants::{Key, key_in};
use super::lexer::{Lexer, Token};
use super::nemo_functions::FUNCTIONS;
use super::nested::{Style, branch_of};
use super::quoting::quoted;
use crate::escape_invisible;

/// The text of a record is cut off after so many bytes.
const LONGEST_RECORD: usize = 1 << 16;

/// Prints values and what is made of them. A printed fact, read as a goal, is that fact again.
#[derive(Clone, Copy, Debug)]
pub struct Printer<'a> {
    pub(super) document: &'a Document,
    constants: [&'a [Constant]; 3],
}

/// What to print for each variable.
#[derive(Clone, Copy)]
struct Variables<'a> {
    names: &'a [Box<str>],
    bindings: &'a [Option<Value>],
    /// The literals that may say which record a variable without a name stands for.
    records: &'a [Literal],
}

impl<'a> Printer<'a> {
    pub(super) fn new(
        document: &'a Document,
        asked: &'a [Constant],
        computed: &'a [Constant],
    ) -> Self {
        Printer { document, constants: [&document.program().constants, asked, computed] }
    }

    pub(super) fn key(&self, value: Value) -> Option<Key<'a>> {
        key_in(&self.constants, value)
    }

    fn dialect(&self) -> Dialect {
        self.document.dialect()
    }

    /// A constant. One that is in no table, as in a rejected certificate, prints as `#` and its bits.
    pub fn value(&self, value: Value) -> String {
        match self.key(value) {
            Some(Key::Record(_)) => {
                let field = |field, _| self.value(field);
                let style = Style { longest: LONGEST_RECORD, has_bare_branches: false, field };
                escape_invisible(&self.record(value, style).unwrap_or_else(|start| start + "..."))
                    .into()
            }
            Some(Key::String(text)) => quoted('"', text, '"'),
            Some(Key::Name(text)) => self.name(text),
            Some(Key::Boolean(truth)) => truth.to_string(),
            Some(Key::Tagged([text, language])) => {
                format!("{}@{}", quoted('"', text, '"'), escape_invisible(language))
            }
            Some(Key::Typed([text, datatype])) => {
                format!("{}^^{}", quoted('"', text, '"'), quoted('<', datatype, '>'))
            }
            Some(Key::Blank(number)) => format!("_:{number}"),
            Some(key @ Key::Float(_)) if self.dialect() == Nemo => {
                number(key).unwrap_or_default() + "f"
            }
            key => key.and_then(number).unwrap_or_else(|| format!("#{}", value.0)),
        }
    }

    fn name(&self, name: &str) -> String {
        // ASCII only, so that canonical text does not depend on the version of Unicode.
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let starts =
            |letter: fn(&u8) -> bool| is_word && name.as_bytes().first().is_some_and(letter);
        let has_base = !self.document.source.signature.base.is_empty();
        match self.dialect() {
            Nemo if has_base || matches!(name, "true" | "false") => quoted('<', name, '>'),
            Nemo if starts(u8::is_ascii_alphabetic) => name.into(),
            Nemo => quoted('<', name, '>'),
            Souffle if name == super::ast::NIL => name.into(),
            Classic if starts(u8::is_ascii_lowercase) => name.into(),
            _ => quoted('\'', name, '\''),
        }
    }

    /// A relation's name as it is written before its arguments.
    pub fn relation(&self, relation: RelationId) -> String {
        let name = &self.document.source.signature.shape(relation).name;
        if self.dialect() == Nemo { self.name(name) } else { name.clone() }
    }

    /// A fact, without a full stop.
    pub fn fact(&self, relation: RelationId, row: &[Value]) -> String {
        self.applied(relation, row.iter().map(|&value| self.value(value)).collect())
    }

    /// A fact in which some columns are open, and print as `_`.
    pub fn pattern(&self, relation: RelationId, row: &[Option<Value>]) -> String {
        self.applied(
            relation,
            row.iter().map(|it| it.map_or("_".into(), |it| self.value(it))).collect(),
        )
    }

    fn applied(&self, relation: RelationId, arguments: Vec<String>) -> String {
        self.applied_name(self.relation(relation), arguments)
    }

    pub(super) fn applied_name(&self, name: String, arguments: Vec<String>) -> String {
        let bare = arguments.is_empty()
            && self.dialect() == Classic
            && !name.starts_with(|c: char| c.is_uppercase() || c == '_');
        if bare { name } else { format!("{name}({})", arguments.join(", ")) }
    }

    pub(super) fn named_atom(&self, atom: &Atom, names: &[Box<str>]) -> String {
        self.atom_with(atom, Variables { names, bindings: &[], records: &[] })
    }

    /// An atom of a rule. Variables that `bindings` gives no value print by name.
    pub fn atom(&self, rule: RuleId, atom: &Atom, bindings: &[Option<Value>]) -> String {
        let names = &self.document.names[rule];
        self.atom_with(atom, Variables { names, bindings, records: &[] })
    }

    /// A literal of a rule. Variables that `bindings` gives no value print by name, or as the record
    /// that they stand for.
    pub fn literal(&self, rule: RuleId, literal: &Literal, bindings: &[Option<Value>]) -> String {
        let body = &self.document.program().rules[rule].body;
        let names = &self.document.names[rule];
        self.literal_with(literal, Variables { names, bindings, records: body })
    }

    fn term(&self, term: Term, variables: Variables) -> String {
        match term {
            Term::Any => "_".into(),
            Term::Value(value) => self.value(value),
            Term::Variable(variable) => match variables.bindings.get(variable as usize) {
                Some(Some(value)) => self.value(*value),
                _ => match &*variables.names[variable as usize] {
                    "" => self.packed(term, variables).unwrap_or_else(|| format!("_{variable}")),
                    name => name.into(),
                },
            },
        }
    }

    fn packed(&self, term: Term, variables: Variables) -> Option<String> {
        let at =
            variables.records.iter().position(|it| it.record().is_some_and(|it| it.1 == term))?;
        let mut others = variables.records.to_vec();
        let record = others.swap_remove(at);
        Some(self.fields(record.record()?.0, Variables { records: &others, ..variables }))
    }

    fn fields(&self, fields: &[Term], variables: Variables) -> String {
        let first = if let Some(&Term::Value(it)) = fields.first() { Some(it) } else { None };
        let fields = self.terms(fields, variables);
        match branch_of(first.as_slice(), |it| self.key(it)).0 {
            Some(branch) => format!("{branch}({})", fields[1..].join(", ")),
            None => format!("[{}]", fields.join(", ")),
        }
    }

    fn terms(&self, terms: &[Term], variables: Variables) -> Vec<String> {
        terms.iter().map(|&term| self.term(term, variables)).collect()
    }

    fn atom_with(&self, atom: &Atom, variables: Variables) -> String {
        self.applied(atom.relation, self.terms(&atom.terms, variables))
    }

    fn literal_with(&self, literal: &Literal, variables: Variables) -> String {
        let term = |term: &Term| self.term(*term, variables);
        let not = match self.dialect() {
            Classic => "not ",
            Souffle => "!",
            Nemo => "~",
        };
        match literal {
            Literal::Holds(atom) => self.atom_with(atom, variables),
            Literal::Lacks(atom) => format!("{not}{}", self.atom_with(atom, variables)),
            Literal::Equal(left, right) => format!("{} = {}", term(left), term(right)),
            Literal::Test(test, left, right) => {
                let (left, right) = (term(left), term(right));
                match test {
                    Test::SameNumber => format!("{left} = {right}"),
                    Test::NotEqual | Test::OtherNumber => format!("{left} != {right}"),
                    Test::Less => format!("{left} < {right}"),
                    Test::LessOrEqual => format!("{left} <= {right}"),
                    Test::Contains if self.dialect() == Nemo => {
                        format!("CONTAINS({right}, {left})")
                    }
                    Test::Contains => format!("contains({left}, {right})"),
                    Test::NotContains => format!("{not}contains({left}, {right})"),
                    Test::Matches if self.dialect() == Nemo => format!("REGEX({right}, {left})"),
                    Test::Matches => format!("match({left}, {right})"),
                    Test::NotMatches => format!("{not}match({left}, {right})"),
                }
            }
            Literal::Compute { function: Function::Add, arguments, result }
                if self.dialect() == Nemo
                    && arguments[..] == [*result, Term::Value(Value::default())] =>
            {
                format!("isInteger({})", term(result))
            }
            Literal::Compute { function: Function::Chosen, arguments, result } => {
                let arguments = self.terms(arguments, variables);
                let name = arguments[0].trim_matches('"');
                format!("{} = {name}({})", term(result), arguments[1..].join(", "))
            }
            Literal::Compute { function: Function::FloatMax, arguments, result }
                if arguments[..] == [*result; 2] =>
            {
                format!("isNumeric({})", term(result))
            }
            Literal::Compute { function: Function::Record, arguments, result } => {
                format!("{} = {}", term(result), self.fields(arguments, variables))
            }
            Literal::Compute { function, arguments, result } => {
                let arguments = self.terms(arguments, variables);
                match spelling(*function, self.dialect()) {
                    Spelling::Infix(sign) => {
                        format!("{} = {}", term(result), arguments.join(&format!(" {sign} ")))
                    }
                    Spelling::Cast(name) => {
                        format!("{} = as({}, {name})", term(result), arguments.join(", "))
                    }
                    Spelling::Call(name) => {
                        format!("{} = {name}({})", term(result), arguments.join(", "))
                    }
                }
            }
            Literal::Aggregate(aggregate) => self.aggregate(aggregate, variables),
        }
    }

    fn aggregate(&self, it: &Aggregate, variables: Variables) -> String {
        let counts = it.fold == Fold::Sum && Value::small(1).map(Term::Value) == Some(it.value);
        let mut arguments = if counts { Vec::new() } else { vec![self.term(it.value, variables)] };
        let name = match it.fold {
            Fold::Sum if counts => "count",
            Fold::Sum | Fold::UnsignedSum | Fold::FloatSum => "sum",
            Fold::Mean => "mean",
            Fold::Min => "min",
            Fold::Max => "max",
        };
        let fold = if self.dialect() == Nemo {
            arguments
                .extend(it.distinct.iter().map(|&it| self.term(Term::Variable(it), variables)));
            format!("#{name}({})", arguments.join(", "))
        } else {
            arguments.iter().fold(name.into(), |name, value| format!("{name} {value}"))
        };
        let body: Vec<_> =
            it.body.iter().map(|literal| self.literal_with(literal, variables)).collect();
        format!("{} = {fold} : {{ {} }}", self.term(it.result, variables), body.join(", "))
    }

    /// The source of a clause on one line, with a space for each run of blanks and comments.
    pub(super) fn clause(&self, source: &str, rules: &[Rule]) -> String {
        if let ("eqrel", [rule, ..]) = (source, rules) {
            let r = self.relation(rule.head.relation);
            return format!("{r}(x, z) :- {r}(z, x); {r}(x, y), {r}(y, z).");
        }
        let mut lexer = Lexer::new(source, self.dialect());
        let (mut line, mut end) = (String::new(), 0);
        while let Ok(token) = lexer.advance()
            && token != Token::End
        {
            if lexer.span.start > end {
                line.push(' ');
            }
            end = lexer.span.end;
            line += &match token {
                Token::String(raw) if !lexer.escapes => quoted('"', raw, '"'),
                Token::Name(raw) if !lexer.escapes => quoted('<', raw, '>'),
                _ => escape_invisible(&source[lexer.span.clone()]).into(),
            };
        }
        line
    }
}

/// A number of any kind as a program has it.
pub(super) fn number(key: Key) -> Option<String> {
    let text = key.real().and(key.lexical())?;
    Some(match key.float() {
        Some(float) if !float.is_finite() => format!("to_float(\"{}\")", not_finite(float)),
        Some(_) if !text.contains('.') => text + ".0",
        _ => text,
    })
}

/// An infinity or a NaN as C writes it.
pub(super) fn not_finite(float: f64) -> String {
    format!(
        "{}{}",
        if float.is_sign_negative() { "-" } else { "" },
        if float.is_nan() { "nan" } else { "inf" }
    )
}

enum Spelling {
    Infix(&'static str),
    Call(&'static str),
    Cast(&'static str),
}

fn spelling(function: Function, dialect: Dialect) -> Spelling {
    use Spelling::{Call, Cast, Infix};
    let of_nemo =
        FUNCTIONS.iter().find(|it| it.1 == function || it.1 == function.signed()).map(|it| it.0);
    match (function.signed(), dialect) {
        (Function::Add, _) => Infix("+"),
        (Function::Subtract, _) => Infix("-"),
        (Function::Multiply, _) => Infix("*"),
        (Function::Divide, _) => Infix("/"),
        (Function::FloatMin, _) => Call("MIN"),
        (Function::FloatMax, _) => Call("MAX"),
        (Function::Absolute, _) => Call("ABS"),
        (Function::AsciiLine, _) => Call("STR"),
        (_, Nemo) => Call(of_nemo.unwrap_or_default()),
        (Function::Negate, _) => Call("-"),
        (Function::Power, _) => Infix("^"),
        (Function::Remainder, Classic) => Infix("rem"),
        (Function::Remainder, _) => Infix("%"),
        (Function::BitAnd, _) => Infix("band"),
        (Function::BitOr, _) => Infix("bor"),
        (Function::BitXor, _) => Infix("bxor"),
        (Function::ShiftLeft, _) => Infix("bshl"),
        (Function::ShiftRight, _) => Infix("bshr"),
        (Function::ShiftRightUnsigned, _) => Infix("bshru"),
        (Function::And, _) => Infix("land"),
        (Function::Or, _) => Infix("lor"),
        (Function::Xor, _) => Infix("lxor"),
        (Function::Min, _) => Call("min"),
        (Function::Max, _) => Call("max"),
        (Function::Concat, _) => Call("cat"),
        (Function::Length, _) => Call("strlen"),
        (Function::Substring, _) => Call("substr"),
        (Function::ToString, _) => Call("to_string"),
        (Function::ToNumber, _) => Call("to_number"),
        (Function::ToUnsigned, _) => Call("to_unsigned"),
        (Function::ToFloat, _) => Call("to_float"),
        (Function::Range, _) => Call("range"),
        (Function::FloatBits, _) => Cast("number"),
        (Function::FromBits, _) => Cast("float"),
        _ => unreachable!("a choice is spelt by its name, and only Nemo has the other functions"),
    }
}
