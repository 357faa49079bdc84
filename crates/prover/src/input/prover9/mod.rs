//! The language of Prover9 and Mace4 (McCune, 2009).

mod lexer;
mod operators;
mod parser;
mod script;
mod translate;
mod tree;

use super::builder::Builder;
use super::{Purpose, Source};
use indexmap::IndexSet;
use mep_base::diagnostics::SpannedError;
use mep_kernel::logic::{Dialect, Keyword, Role, Statement, Term};
use script::{Script, Use};
use std::ops::RangeInclusive;
use translate::Translator;
use tree::{NodeId, Tree};

/// Mace4's, where a file gives only the last.
const FIRST_SIZE: u32 = 2;

/// Gives the sizes of the models that the file asks for.
pub(super) fn read(
    source: &Source,
    purpose: Purpose,
    builder: &mut Builder,
) -> Result<Option<RangeInclusive<u32>>, SpannedError> {
    let script = Script::read(&source.text, purpose)?;
    let mut reader = Reader {
        source,
        tree: &script.tree,
        dialect: script.operators.dialect(script.has_capital_variables),
        builder,
        wordy_variables: IndexSet::new(),
    };
    let entries = script.entries.iter();
    let entries = entries.map(|&(usage, id, start)| Entry::new(&script.tree, usage, id, start));
    let (goals, assumptions): (Vec<_>, Vec<_>) = entries.partition(|own| own.usage == Use::Goal);
    for (number, entry) in (1..).zip(&assumptions) {
        reader.assumption(entry, number, goals.is_empty())?;
    }
    if !goals.is_empty() {
        reader.goals(&goals)?;
    }
    reader.warn(&script, goals.len());
    let mut dialect = reader.dialect;
    let signature = &mut builder.problem.signature;
    script.operators.describe(signature, &mut dialect);
    signature.set_dialect(dialect);
    let first = |last: u32| script.start_size.unwrap_or(FIRST_SIZE).min(last);
    Ok(script.end_size.map(|last| first(last)..=last))
}

/// What stands in a list, with its attributes taken off.
struct Entry<'a> {
    usage: Use,
    body: NodeId,
    start: usize,
    label: Option<&'a str>,
    answer: Option<NodeId>,
}

impl<'a> Entry<'a> {
    fn new(tree: &Tree<'a>, usage: Use, id: NodeId, start: usize) -> Self {
        let parts = tree.chain(id, Keyword::Attribute);
        let attribute = |name| {
            let mut attributes = parts[1..].iter().map(|&part| &tree[part]);
            let found = attributes.find(|node| node.name == name && node.args.len() == 1);
            found.map(|node| node.args[0])
        };
        Self {
            usage,
            body: parts[0],
            start,
            label: attribute("label").map(|label| tree[label].unquoted()),
            answer: attribute("answer"),
        }
    }
}

struct Reader<'a, 'b> {
    source: &'b Source,
    tree: &'b Tree<'a>,
    dialect: Dialect,
    builder: &'b mut Builder,
    /// Free variables such as `zero`, which may be meant as constants.
    wordy_variables: IndexSet<&'a str>,
}

impl<'a> Reader<'a, '_> {
    /// Where there is no goal, a formula with an `answer` is a query.
    fn assumption(
        &mut self,
        entry: &Entry,
        number: usize,
        may_ask: bool,
    ) -> Result<(), SpannedError> {
        let name = entry
            .label
            .map_or_else(|| format!("assumption_{number}"), Into::into);
        let role = match entry.answer {
            Some(_) if may_ask => Role::NegatedConjecture,
            _ => Role::Axiom,
        };
        self.builder.problem.is_question |= role == Role::NegatedConjecture;
        self.add(name, role, entry.start, |translator| match entry.usage {
            Use::Distinct => translator.distinct(entry.body),
            _ => translator.formula(entry.body),
        })
    }

    fn goals(&mut self, goals: &[Entry]) -> Result<(), SpannedError> {
        let name = |(number, goal): (usize, &Entry)| match goal.label {
            Some(label) => label.into(),
            None if goals.len() == 1 => "goal".into(),
            None => format!("goal_{number}"),
        };
        let name = Vec::<String>::from_iter((1..).zip(goals).map(name)).join(" | ");
        let bodies = Vec::from_iter(goals.iter().map(|goal| goal.body));
        self.add(name, Role::Conjecture, goals[0].start, |translator| {
            translator.goals(&bodies)
        })
    }

    fn add(
        &mut self,
        name: String,
        role: Role,
        start: usize,
        translate: impl FnOnce(&mut Translator<'a, '_>) -> Result<Term, SpannedError>,
    ) -> Result<(), SpannedError> {
        let mut translator = Translator::new(self.tree, &self.dialect, self.builder);
        let formula = translate(&mut translator)?;
        let is_word = |name: &&str| {
            let start = name.get(..3).unwrap_or("_");
            start.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        let free = translator.free.iter().map(|&id| self.tree[id].name);
        self.wordy_variables.extend(free.filter(is_word));
        let variables = translator.names.join(",").into();
        self.builder.starts.push(start);
        self.builder.problem.statements.push(Statement {
            name: name.into(),
            role,
            formula,
            variables,
            file: self.source.name.clone(),
        });
        Ok(())
    }

    fn warn(&mut self, script: &Script, goals: usize) {
        let warnings = &mut self.builder.warnings;
        for (names, complaint) in [
            (&script.ignored, "mep chooses its own search, and ignores"),
            (
                &script.unusual_lists,
                "only `formulas(goals)` holds goals, so mep assumes the formulas of",
            ),
            (
                &self.wordy_variables,
                "a name that starts with u to z is a variable, not a constant:",
            ),
        ] {
            if !names.is_empty() {
                warnings.push(format!("{complaint} {}", listed(names)));
            }
        }
        if goals > 1 {
            warnings.push(format!(
                "as in Prover9, a proof shows that one of the {goals} goals holds, and a counterexample fails them all; to prove each, join them with `&`"
            ));
        }
    }
}

fn listed(names: &IndexSet<&str>) -> String {
    const SHOWN: usize = 8;
    let shown = names.iter().take(SHOWN);
    let shown = shown.map(|name| format!("`{:.40}`", name.replace(char::is_control, " ")));
    let list = Vec::from_iter(shown).join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => list,
        others => format!("{list} and {others} more"),
    }
}
