//! The reader of LTL(MSO) files.

mod arrays;
mod expand;
pub mod formula;
pub mod syntax;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, private_interfaces)]
    grammar,
    "/logic/grammar.rs"
);

use formula::{Formula, Formulas};
use mep_base::diagnostics::SpannedError;
use mep_base::syntax::SyntaxError;
use mep_verdicts::{Property, PropertyKind};
use syntax::{Phrase, Token, Tree, tokens};

/// A formula that describes the bad runs, with the arrays that it uses.
pub struct Specification {
    pub formulas: Formulas,
    pub root: Formula,
}

pub struct File<'a> {
    text: &'a str,
    tree: Tree<'a>,
    main: Phrase,
}

impl<'a> File<'a> {
    pub fn parse(text: &'a str) -> Result<Self, SpannedError> {
        let mut tree = Tree::default();
        let main = grammar::FormulaParser::new()
            .parse(&mut tree, tokens(text))
            .map_err(|error| SyntaxError::from_parser(error, text))?;
        Ok(Self { text, tree, main })
    }

    /// The file's formula, and then each definition with no parameters.
    pub fn properties(&self) -> Vec<Property> {
        let mut properties = vec![Property {
            kind: PropertyKind::Ltl,
            text: on_one_line(&self.text[self.tree.span(self.main)]),
            name: None,
        }];
        properties.extend(self.constants().map(|name| Property {
            kind: PropertyKind::Ltl,
            text: name.text.into(),
            name: Some(name.text.into()),
        }));
        properties
    }

    /// The meaning of the [property](Self::properties) with this index.
    pub fn specification(&self, property: usize) -> Result<Specification, SpannedError> {
        let mut expander = expand::Expander::new(&self.tree);
        let root = match property.checked_sub(1) {
            None => expander.expand(self.main),
            Some(index) => expander.call(self.constants().nth(index).expect("it is listed"), &[]),
        }?;
        let formulas = expander.formulas;
        Ok(Specification { formulas, root })
    }

    fn constants(&self) -> impl Iterator<Item = syntax::Name<'a>> {
        let definitions = self.tree.definitions.iter();
        let constants = definitions.filter(|definition| definition.parameters.is_empty());
        constants.map(|definition| definition.name)
    }
}

/// With one space for whatever lies between two tokens.
fn on_one_line(text: &str) -> String {
    let spans: Vec<_> = tokens::<Token>(text).flatten().collect();
    let runs = spans.chunk_by(|before, after| before.2 == after.0);
    let runs: Vec<&str> = runs
        .map(|run| &text[run[0].0..run[run.len() - 1].2])
        .collect();
    runs.join(" ")
}
