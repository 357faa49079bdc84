//! The reader of automata files: an `Initial`, a `Transition` and a `Bad` block.

mod syntax;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, private_interfaces)]
    grammar,
    "/rts/grammar.rs"
);

use crate::IndexSet;
use crate::automaton::{Letter, State, Transducer};
use crate::logic::syntax::tokens;
use crate::system::TransitionSystem;
use mep_base::diagnostics::InputErrorKind::{Inappropriate, InputError, SyntaxError};
use mep_base::diagnostics::SpannedError;
use syntax::{Block, Name, Statement};

const BLOCKS: [&str; 3] = ["Initial", "Transition", "Bad"];
/// Loops and empty moves multiply the edges.
const MAX_EDGES: usize = 20_000_000;

pub fn read(text: &str) -> Result<TransitionSystem, SpannedError> {
    let blocks = grammar::FileParser::new()
        .parse(tokens(text))
        .map_err(|error| mep_base::syntax::SyntaxError::from_parser(error, text))?;
    let mut letters = IndexSet::default();
    let mut drafts = [None, None, None];
    for block in &blocks {
        let name = block.name;
        let Some(index) = BLOCKS.iter().position(|&known| known == name.text) else {
            return Err(SyntaxError.at(name.span(), "expected `Initial`, `Transition` or `Bad`"));
        };
        if drafts[index].is_some() {
            let cause = format!("there is an earlier `{}` block", name.text);
            return Err(InputError.at(name.span(), cause));
        }
        drafts[index] = Some(Draft::new(block, &mut letters)?);
    }
    let automaton = |index: usize| match &drafts[index] {
        Some(draft) => draft.finish(letters.len() as Letter),
        None => {
            let cause = format!("the file has no `{}` block", BLOCKS[index]);
            Err(InputError.at(text.len()..text.len(), cause))
        }
    };
    Ok(TransitionSystem {
        initial: automaton(0)?.relabelled(|&(read, _)| [read]),
        step: automaton(1)?,
        bad: automaton(2)?.relabelled(|&(read, _)| [read]),
        letters: letters.iter().map(|&name| name.into()).collect(),
        width: 1,
    })
}

#[derive(Clone, Default)]
struct DraftState {
    is_initial: bool,
    is_accepting: bool,
    copies_all: bool,
    empty_moves: Vec<State>,
    edges: Vec<((Letter, Letter), State)>,
}

/// A block as it is written. An edge of an automaton counts as one that copies its letter.
struct Draft<'a> {
    name: Name<'a>,
    names: IndexSet<&'a str>,
    states: Vec<DraftState>,
}

impl<'a> Draft<'a> {
    fn new(block: &Block<'a>, letters: &mut IndexSet<&'a str>) -> Result<Self, SpannedError> {
        let mut draft = Self {
            name: block.name,
            names: IndexSet::default(),
            states: Vec::new(),
        };
        let mut keywords = Vec::new();
        for statement in &block.statements {
            match statement {
                Statement::List(keyword, states) => {
                    draft.add_list(*keyword, states)?;
                    keywords.push(keyword.text);
                }
                &Statement::Edge {
                    source,
                    target,
                    label,
                } => {
                    let label = label.map(|label| draft.label(label, letters)).transpose()?;
                    let source = draft.state(source) as usize;
                    let target = draft.state(target);
                    match label {
                        Some(label) => draft.states[source].edges.push((label, target)),
                        None => draft.states[source].empty_moves.push(target),
                    }
                }
            }
        }
        let needed = ["init", "accepting"];
        match needed.iter().find(|keyword| !keywords.contains(keyword)) {
            Some(keyword) => {
                Err(InputError.at(block.name.span(), format!("this block has no `{keyword}:`")))
            }
            None => Ok(draft),
        }
    }

    fn state(&mut self, name: Name<'a>) -> State {
        let index = self.names.insert_full(name.text).0;
        self.states.resize(self.names.len(), DraftState::default());
        index as State
    }

    fn add_list(&mut self, keyword: Name, names: &[Name<'a>]) -> Result<(), SpannedError> {
        let flag: fn(&mut DraftState) -> &mut bool = match keyword.text {
            "init" => |state| &mut state.is_initial,
            "accepting" => |state| &mut state.is_accepting,
            "loop" => |state| &mut state.copies_all,
            _ => {
                return Err(
                    SyntaxError.at(keyword.span(), "expected `init`, `accepting` or `loop`")
                );
            }
        };
        for &name in names {
            let state = self.state(name);
            *flag(&mut self.states[state as usize]) = true;
        }
        Ok(())
    }

    fn label(
        &self,
        (read, written): (Name<'a>, Option<Name<'a>>),
        letters: &mut IndexSet<&'a str>,
    ) -> Result<(Letter, Letter), SpannedError> {
        let cause = match (self.name.text == "Transition", written) {
            (true, None) => "an edge of `Transition` needs a pair of letters, such as `a/b`",
            (false, Some(_)) => "only an edge of `Transition` has a pair of letters",
            _ => {
                let mut letter = |name: Name<'a>| letters.insert_full(name.text).0 as Letter;
                return Ok((letter(read), letter(written.unwrap_or(read))));
            }
        };
        Err(SyntaxError.at(read.span(), cause))
    }

    /// Each state takes over the edges of those that its empty moves reach.
    fn finish(&self, letter_count: Letter) -> Result<Transducer, SpannedError> {
        let mut initial = Vec::new();
        let mut accepting = vec![false; self.states.len()];
        let mut edges = Vec::new();
        let mut move_count = 0;
        for (source, state) in (0..).zip(&self.states) {
            if state.is_initial {
                initial.push(source);
            }
            let mut closure = IndexSet::from_iter([source]);
            let mut visited = 0;
            while let Some(&member) = closure.get_index(visited) {
                visited += 1;
                let state = &self.states[member as usize];
                closure.extend(&state.empty_moves);
                accepting[source as usize] |= state.is_accepting;
                edges.extend(state.edges.iter().map(|&(label, to)| (source, label, to)));
                if state.copies_all {
                    edges
                        .extend((0..letter_count).map(|letter| (source, (letter, letter), member)));
                }
                move_count += state.empty_moves.len();
                if edges.len() + move_count > MAX_EDGES {
                    let cause =
                        "with its loops and empty moves, this block has more than 20 million edges";
                    return Err(Inappropriate.at(self.name.span(), cause));
                }
            }
        }
        Ok(Transducer::from_edges(initial, accepting, edges))
    }
}
