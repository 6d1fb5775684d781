//! The constants and functions that programs with values are made of.

use crate::datalog::rdf::XSD;
use crate::datalog::{Dialect, Fold, Kind, Value, Word};

/// A function with the kinds that it takes and gives.
#[derive(Clone, Debug)]
pub struct Signature {
    /// As in [`Term::Apply`](crate::datalog::Term::Apply).
    pub name: &'static str,
    /// What it takes.
    pub parameters: Vec<Kind>,
    /// What it gives.
    pub result: Kind,
}

/// Functions, and each of their signatures in the letters of [`kind`].
const SOUFFLE: &[(&str, &str)] = &[
    ("+,-,*,/,^,min,max", "nn:n uu:u ff:f"),
    ("%,band,bor,bxor,bshl,bshr,bshru,land,lor,lxor", "nn:n uu:u"),
    ("bnot,lnot", "n:n u:u"),
    ("neg", "n:n f:f"),
    ("range", "nn:n nnn:n uu:u uuu:u ff:f fff:f"),
    ("to_number", "u:n f:n s:n"),
    ("to_unsigned", "n:u f:u s:u"),
    ("to_float", "n:f u:f s:f"),
    ("to_string", "n:s u:s f:s"),
    ("as number", "u:n f:n"),
    ("as unsigned", "n:u"),
    ("as float", "n:f"),
    ("cat", "ss:s"),
    ("strlen", "s:n"),
];

const NEMO: &[(&str, &str)] = &[
    ("+,-,*,/,REM,MIN,MAX", "nn:n ff:f gg:g nf:f gf:f gn:f"),
    ("ABS,SQRT,ROUND,CEIL,FLOOR", "n:n f:f g:g"),
    ("NUMLESS,NUMGREATEREQ", "nf:b gf:b mm:b"),
    ("EQUALITY,UNEQUALITY", "mm:b"),
    ("isInteger,isFloat,isDouble,isNumeric,isString,isIri", "m:b"),
    ("NOT", "b:b"),
    ("AND,OR", "bb:b"),
    ("INT", "f:n b:n m:n"),
    ("DOUBLE", "n:f g:f m:f"),
    ("FLOAT", "n:g f:g m:g"),
    ("STR", "f:t g:t m:t"),
    ("DATATYPE,IRI", "m:s"),
    ("LANG,STRREV,UCASE,LCASE", "t:t"),
    ("STRLEN", "t:n"),
    ("CONCAT,STRBEFORE,STRAFTER", "tt:t"),
    ("COMPARE", "tt:n"),
    ("CONTAINS,STRSTARTS,STRENDS", "tt:b"),
];

fn kind(letter: char) -> Kind {
    match letter {
        'n' => Kind::Number,
        'u' => Kind::Unsigned,
        'f' => Kind::Float,
        'g' => Kind::Single,
        's' => Kind::Symbol,
        'b' => Kind::Boolean,
        't' => Kind::Text,
        _ => Kind::Mixed,
    }
}

impl Dialect {
    /// Every function that is generated.
    pub fn signatures(self) -> Vec<Signature> {
        let mut all = Vec::new();
        for (names, signatures) in if self == Dialect::Nemo { NEMO } else { SOUFFLE } {
            for letters in signatures.split(' ') {
                let mut parameters =
                    Vec::from_iter(letters.chars().filter(|it| *it != ':').map(kind));
                let result = parameters.pop().expect("the last letter is the result");
                let signature = |name| Signature { name, parameters: parameters.clone(), result };
                all.extend(names.split(',').map(signature));
            }
        }
        all
    }

    /// The kinds of its columns.
    pub fn kinds(self) -> [Kind; 7] {
        use Kind::*;
        match self {
            Dialect::Nemo => [Number, Symbol, Float, Single, Boolean, Text, Mixed],
            _ => [Number, Symbol, Float, Unsigned, Pair, List, Tree],
        }
    }

    /// Each fold that is generated, with the kind that it takes and gives.
    pub fn folds(self) -> Vec<(Fold, Kind)> {
        let own = match self {
            Dialect::Nemo => {
                [(Fold::Sum, Kind::Float), (Fold::Sum, Kind::Single), (Fold::Sum, Kind::Mixed)]
            }
            _ => [
                (Fold::UnsignedSum, Kind::Unsigned),
                (Fold::FloatSum, Kind::Float),
                (Fold::Mean, Kind::Float),
            ],
        };
        let sums = own.into_iter().chain([(Fold::Sum, Kind::Number)]);
        let with_extremes = |(fold, kind)| match fold {
            Fold::Mean => vec![(fold, kind)],
            _ => vec![(fold, kind), (Fold::Min, kind), (Fold::Max, kind)],
        };
        sums.flat_map(with_extremes).collect()
    }
}

/// What can be written of a kind that has no fields. The first two are plain, and many of the
/// others lie at an edge: of the word, of the kernel's small integers or of a float's precision.
pub fn constants(kind: Kind, dialect: Dialect, word: Word) -> Vec<Value> {
    let (most, is_nemo) = (i64::MAX >> (64 - word.bits), dialect == Dialect::Nemo);
    let text = |(text, language): (&str, &str)| Value::Text(text.into(), language.into());
    match kind {
        Kind::Number => {
            let edges = [1 << 30, (1 << 24) + 1, most - 1, most, -most - 1];
            [0, 1, -1, 2, -2, 3, 31, 33].into_iter().chain(edges).map(Value::Number).collect()
        }
        Kind::Unsigned => {
            let most = most as u64;
            [0, 1, 2, 3, 33, 1 << 30, most, most + 1, 2 * most, 2 * most + 1]
                .map(Value::Unsigned)
                .into()
        }
        Kind::Float | Kind::Single => {
            let is_single = kind == Kind::Single || word.bits == 32;
            let (exact, large) =
                if is_single { (2f64.powi(24), 3e38) } else { (2f64.powi(53), 1e308) };
            let all = [0.0, 1.0, 0.1, 0.5, 0.7, -1.1, -1.5, 2.5, exact, -exact, most as f64, large];
            let all = all.into_iter().chain((!is_nemo).then_some(-0.0));
            all.map(|it| Value::from_float(it, is_single)).collect()
        }
        Kind::Symbol if is_nemo => ["a", "urn:b"].map(|it| Value::Symbol(it.into())).into(),
        Kind::Symbol => {
            ["a", "1", "-2", "0.1", "3000000000", "nil"].map(|it| Value::Symbol(it.into())).into()
        }
        Kind::Boolean => [false, true].map(Value::Boolean).into(),
        Kind::Text => {
            [("a", ""), ("a", "en"), ("Ba1", "en"), ("Ba1", ""), ("a", "fr"), ("1", ""), ("", "")]
                .map(text)
                .into()
        }
        Kind::Mixed => {
            let typed =
                [("1", "urn:t".into()), ("a", "urn:t".into()), ("2.5", format!("{XSD}decimal"))];
            let others = dialect.kinds().into_iter().filter(|it| *it != kind);
            let others = others.flat_map(|it| constants(it, dialect, word).into_iter().take(3));
            typed
                .into_iter()
                .map(|(text, datatype)| Value::Typed(text.into(), datatype))
                .chain(others)
                .collect()
        }
        Kind::Pair | Kind::List | Kind::Tree => unreachable!("{kind:?} has fields"),
    }
}

/// The floats of Soufflé's that only a function can give.
pub fn not_finite(word: Word) -> [Value; 4] {
    let nan = f64::NAN.abs();
    [f64::INFINITY, f64::NEG_INFINITY, nan, -nan].map(|it| Value::from_float(it, word.bits == 32))
}
