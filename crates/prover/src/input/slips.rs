//! Input that is well formed, but probably not what was meant.

use super::Source;
use hashbrown::HashSet;
use indexmap::IndexMap;
use mep_kernel::logic::{Format, Origin, Problem, Role, Statement, Symbol, SymbolInfo, Term};

/// A larger problem was written by a program, and searching it would take time.
const MAX_STATEMENTS: usize = 1_000;
const MAX_SYMBOLS: usize = 1_000;
const MAX_TERMS: usize = 50_000;
const MAX_OF_A_KIND: usize = 3;
/// Shorter names are one letter apart all the time.
const MIN_LETTERS: usize = 4;

/// One of the input's words.
struct Usage<'a> {
    info: &'a SymbolInfo,
    count: usize,
    /// The first that has it.
    statement: usize,
}

struct Slips<'a> {
    problem: &'a Problem,
    source: &'a Source,
    starts: &'a [usize],
    words: Vec<Usage<'a>>,
}

/// A statement, and what is odd about it.
type Slip = (usize, String);

/// `starts` says where each statement is in the source, if its name would not tell the user.
pub(super) fn warnings(problem: &Problem, source: &Source, starts: &[usize]) -> Vec<String> {
    if problem.format == Format::Smtlib
        || problem.statements.len() > MAX_STATEMENTS
        || problem.signature.count() > MAX_SYMBOLS
        || problem.terms.count() > MAX_TERMS
    {
        return Vec::new();
    }
    let slips = Slips {
        problem,
        source,
        starts,
        words: words(problem),
    };
    let kinds = [
        slips.negations(),
        slips.misspellings(),
        slips.overloaded_names(),
        slips.singleton_variables(),
        slips.repeated_names(),
    ];
    let mut warnings = Vec::new();
    for kind in kinds {
        for (number, (statement, text)) in kind.iter().enumerate().take(MAX_OF_A_KIND) {
            let mut warning = format!("{}: {text}", slips.place(*statement));
            if number + 1 == MAX_OF_A_KIND && kind.len() > MAX_OF_A_KIND {
                warning += &format!(" (and {} more like it)", kind.len() - MAX_OF_A_KIND);
            }
            warnings.push(warning.replace(char::is_control, " "));
        }
    }
    warnings
}

fn words(problem: &Problem) -> Vec<Usage<'_>> {
    let mut words = IndexMap::<Symbol, Usage>::new();
    for (index, statement) in problem.statements.iter().enumerate() {
        problem.terms.visit_symbols(statement.formula, |symbol| {
            let info = &problem.signature[symbol];
            if info.origin == Origin::Word && info.name.starts_with(char::is_alphabetic) {
                let unused = Usage {
                    info,
                    count: 0,
                    statement: index,
                };
                words.entry(symbol).or_insert(unused).count += 1;
            }
        });
    }
    words.into_values().collect()
}

/// Whether one name is the other but for its capitals, or for one letter or a swap of two.
fn is_near(one: &[u8], other: &[u8]) -> bool {
    if one.len().min(other.len()) < MIN_LETTERS || one.len().abs_diff(other.len()) > 1 {
        return false;
    }
    let is_same = |(left, right): &(&u8, &u8)| left == right;
    let start = one.iter().zip(other).take_while(is_same).count();
    let backwards = one[start..].iter().rev().zip(other[start..].iter().rev());
    let end = backwards.take_while(is_same).count();
    let differences = [one, other].map(|name| &name[start..name.len() - end]);
    // `set_a` and `set_b`, or `r_inverse` and `l_inverse`, are told apart on purpose.
    let is_in_long_word = |name: &[u8]| {
        let head = name[..start]
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_lowercase());
        let tail = name[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_lowercase());
        head.count() + tail.count() >= MIN_LETTERS - 1
    };
    match differences {
        [[], []] => false,
        _ if one.eq_ignore_ascii_case(other) => true,
        [[b'_'], []] | [[], [b'_']] => end > 0,
        _ if !differences
            .iter()
            .all(|part| part.iter().all(u8::is_ascii_lowercase)) =>
        {
            false
        }
        [[] | [_], [] | [_]] => is_in_long_word(one) && is_in_long_word(other),
        [[first, second], swapped] => swapped == [*second, *first] && is_in_long_word(one),
        _ => false,
    }
}

fn describe(info: &SymbolInfo) -> String {
    match (info.is_function(), info.args.len()) {
        (true, 0) => "a constant".into(),
        (false, 0) => "a proposition".into(),
        (true, 1) => "a function of 1 argument".into(),
        (false, 1) => "a predicate of 1 argument".into(),
        (true, count) => format!("a function of {count} arguments"),
        (false, count) => format!("a predicate of {count} arguments"),
    }
}

impl Slips<'_> {
    fn place(&self, statement: usize) -> String {
        let Statement { file, name, .. } = &self.problem.statements[statement];
        match self.starts.get(statement) {
            Some(&start) => {
                let line = 1 + self.source.text[..start].matches('\n').count();
                format!("{file}:{line}")
            }
            None => format!("{file}, in `{name}`"),
        }
    }

    fn negations(&self) -> Vec<Slip> {
        let sign = self.problem.signature.dialect().map_or("~", |dialect| {
            &dialect.spellings[&mep_kernel::logic::Keyword::Not]
        });
        let mut slips = Vec::new();
        for Usage {
            info, statement, ..
        } in &self.words
        {
            if &*info.name == "not" && info.args.len() == 1 && !info.is_function() {
                let text = format!("`not` is a predicate like any other; negation is `{sign}`");
                slips.push((*statement, text));
            }
        }
        slips
    }

    fn misspellings(&self) -> Vec<Slip> {
        let mut slips = Vec::new();
        for (place, rare) in self
            .words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.count == 1)
        {
            let name = &rare.info.name;
            let mut namesakes = self.words.iter().enumerate().filter(|(_, other)| {
                other.info.args == rare.info.args
                    && other.info.result == rare.info.result
                    && is_near(name.as_bytes(), other.info.name.as_bytes())
            });
            // Several namesakes are a family. Of two that are used once each, the later is reported.
            if let (Some((other_place, other)), None) = (namesakes.next(), namesakes.next())
                && (other.count > 1 || other_place < place)
            {
                let text = format!("`{name}` is used only once; is it `{}`?", other.info.name);
                slips.push((rare.statement, text));
            }
        }
        slips
    }

    fn overloaded_names(&self) -> Vec<Slip> {
        let mut first_uses = IndexMap::<&str, &SymbolInfo>::new();
        let mut slips = Vec::new();
        for Usage {
            info, statement, ..
        } in &self.words
        {
            let first = *first_uses.entry(&info.name).or_insert(info);
            // A program may hold its own predicates as data.
            let is_other_kind = first.is_function() != info.is_function();
            if first.args.len() != info.args.len()
                || is_other_kind && self.problem.program.is_none()
            {
                let text = format!(
                    "`{}` is {} here and {} before, so these are unrelated",
                    info.name,
                    describe(info),
                    describe(first)
                );
                slips.push((*statement, text));
            }
        }
        slips
    }

    fn variable_counts(&self, statement: usize) -> IndexMap<Term, usize> {
        let mut parts = vec![self.problem.statements[statement].formula];
        if let Some(program) = &self.problem.program {
            let constraints = program[statement].constraints.iter();
            parts.extend(constraints.flat_map(|&(left, right)| [left, right]));
        }
        let mut counts = IndexMap::new();
        for part in parts {
            // `visit` would pass over a large term that is repeated.
            let mut pending = vec![part];
            while let Some(term) = pending.pop() {
                if term.is_variable() {
                    *counts.entry(term).or_default() += 1;
                } else if !term.is_ground() {
                    pending.extend(self.problem.terms.args(term).iter().rev());
                }
            }
        }
        counts
    }

    /// A query asks for its variables, and a fact such as `times(X, zero, zero).` says what it seems to.
    fn singleton_variables(&self) -> Vec<Slip> {
        let mut slips = Vec::new();
        for (index, statement) in self.problem.statements.iter().enumerate() {
            if self.problem.format != Format::Lop || statement.role != Role::Axiom {
                continue;
            }
            let names = Vec::from_iter(statement.variables.split_terminator(','));
            let is_fact = self.problem.terms.as_literal(statement.formula).is_some();
            for (variable, count) in self.variable_counts(index) {
                let name = names[variable.index()];
                let is_word = name.bytes().filter(u8::is_ascii_alphabetic).count() > 2;
                if count == 1 && !name.starts_with('_') && (is_word || !is_fact) {
                    let text = format!(
                        "the variable `{name}` occurs only once; write `_{name}` if it stands for anything"
                    );
                    slips.push((index, text));
                }
            }
        }
        slips
    }

    fn repeated_names(&self) -> Vec<Slip> {
        let mut seen = HashSet::new();
        let mut slips = Vec::new();
        for (index, Statement { name, .. }) in self.problem.statements.iter().enumerate() {
            if !seen.insert(name) {
                let text = format!("an earlier formula is also named `{name}`; both are used");
                slips.push((index, text));
            }
        }
        slips
    }
}
