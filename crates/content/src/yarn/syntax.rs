//! A Yarn file, as it is parsed.

use crate::source::{Place, Source};

/// One file.
pub(super) struct File<'s> {
    pub(super) source: &'s Source,
    pub(super) nodes: Vec<Node>,
}

/// A name or other text, with its place.
#[derive(Clone)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) place: Place,
}

/// Headers and a body.
pub(super) struct Node {
    pub(super) title: Word,
    /// Its `when:` headers. With any, it is in the group of all that have its title.
    pub(super) guards: Vec<Guard>,
    /// The other headers, each a key and its value.
    pub(super) headers: Vec<(Word, Word)>,
    pub(super) body: Vec<Statement>,
    pub(super) place: Place,
}

/// `if X`, `once`, `once if X`, or with neither, `always`.
pub(super) struct Guard {
    pub(super) is_once: bool,
    pub(super) test: Option<Expr>,
    pub(super) place: Place,
}

/// One thing in a body. For a block, its place is that of the first row.
pub(super) struct Statement {
    pub(super) kind: Kind,
    pub(super) place: Place,
}

/// What a statement is.
pub(super) enum Kind {
    Line(Line),
    Options(Vec<Item>),
    LineGroup(Vec<Item>),
    /// An `<<if>>` or a `<<once>>`. An `<<elseif>>` is another of these, under `otherwise`.
    Branch {
        guard: Guard,
        body: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Set {
        variable: Word,
        value: Expr,
    },
    Declare {
        variable: Word,
        value: Expr,
        type_name: Option<Word>,
    },
    Enum {
        name: Word,
        cases: Vec<(Word, Option<Expr>)>,
    },
    Jump {
        to: Expr,
        is_detour: bool,
    },
    Return,
    Stop,
    Wait(Expr),
    Call(Expr),
    Command(Words),
}

/// An option, or a line of a group, with what is indented under it.
pub(super) struct Item {
    pub(super) line: Line,
    pub(super) body: Vec<Statement>,
}

/// Something that is said.
pub(super) struct Line {
    pub(super) words: Words,
    pub(super) guard: Option<Guard>,
    /// Its hashtags, apart from the two below.
    pub(super) tags: Vec<Word>,
    /// From `#line:`. One that is made up has an empty place, where its tag would go.
    pub(super) id: Word,
    /// The id that `#shadow:` names.
    pub(super) shadow_of: Option<Word>,
    /// All of it, less any comment.
    pub(super) place: Place,
}

/// Text with values to fill in.
pub(super) struct Words {
    pub(super) atoms: Vec<Atom>,
    pub(super) values: Vec<Expr>,
    pub(super) place: Place,
}

/// One piece of [`Words`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Atom {
    Letter(char),
    /// A letter with a backslash before it, which has no other meaning.
    Escaped(char),
    /// The value at this position.
    Value(usize),
}

/// Something that has a value.
#[derive(Clone)]
pub(super) struct Expr {
    pub(super) kind: ExprKind,
    pub(super) place: Place,
}

/// What an expression is.
#[derive(Clone)]
pub(super) enum ExprKind {
    Number(f64),
    Text(String),
    Flag(bool),
    /// Its name has no `$`.
    Variable(String),
    /// `Food.Apple`, or `.Apple`.
    Case {
        of: Option<String>,
        name: String,
    },
    Call(String, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
}

/// An operator between two values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// As rhai writes it, which for all but the first three is as rules do.
    pub(super) fn symbol(self) -> &'static str {
        ["&&", "||", "^", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][self as usize]
    }

    /// The higher binds the tighter. In Yarn, `and` and `or` are level.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::And | Self::Or | Self::Xor => 0,
            Self::Equal | Self::NotEqual => 1,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => 2,
            Self::Add | Self::Subtract => 3,
            Self::Multiply | Self::Divide | Self::Remainder => 4,
        }
    }

    pub(super) fn is_logical(self) -> bool {
        self.precedence() == 0
    }

    pub(super) fn is_arithmetic(self) -> bool {
        self.precedence() >= 3
    }
}

impl Expr {
    /// The expressions directly inside it.
    pub(super) fn parts(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Call(_, args) => args,
            ExprKind::Not(inner) | ExprKind::Negate(inner) => std::slice::from_ref(inner),
            ExprKind::Binary(_, sides) => &sides[..],
            _ => &[],
        }
    }

    /// Whether it is written out, and needs no working out.
    pub(super) fn is_constant(&self) -> bool {
        matches!(self.kind, ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Flag(_) | ExprKind::Case { .. })
    }
}

impl Node {
    /// The values of its headers with this key.
    pub(super) fn header(&self, key: &str) -> impl Iterator<Item = &Word> {
        self.headers.iter().filter(move |(own, _)| own.text.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }
}

impl Statement {
    /// The lines that are written in it, less those of any bodies.
    pub(super) fn lines(&self) -> Vec<&Line> {
        match &self.kind {
            Kind::Line(line) => vec![line],
            Kind::Options(items) | Kind::LineGroup(items) => items.iter().map(|item| &item.line).collect(),
            _ => Vec::new(),
        }
    }
}

/// These statements and all that are inside them, each before what is inside it.
pub(super) fn all_in(body: &[Statement]) -> Vec<&Statement> {
    let (mut all, mut open): (_, Vec<_>) = (Vec::new(), body.iter().rev().collect());
    while let Some(statement) = open.pop() {
        all.push(statement);
        match &statement.kind {
            Kind::Options(items) | Kind::LineGroup(items) => {
                open.extend(items.iter().flat_map(|item| &item.body).rev())
            }
            Kind::Branch { body, otherwise, .. } => open.extend(body.iter().chain(otherwise).rev()),
            _ => {}
        }
    }
    all
}

/// The nodes of all files, in order.
pub(super) fn nodes_of<'f>(files: &'f [File<'_>]) -> impl Iterator<Item = &'f Node> {
    files.iter().flat_map(|file| &file.nodes)
}
