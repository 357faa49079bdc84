//! The statements that no run executes.

use crate::machine::Note;
use crate::program::{Action, Expression, Program};
use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use indexmap::IndexSet;

/// One line for each. Jumps are left out, and so is what is plainly not meant to be executed.
pub fn list(program: &Program, notes: &[Note], passed: &FixedBitSet) -> IndexSet<String> {
    let executed: HashSet<(usize, usize)> = passed
        .ones()
        .map(|note| (notes[note].proctype, notes[note].statement))
        .collect();
    let mut lines = IndexSet::new();
    for (number, proctype) in program.proctypes.iter().enumerate() {
        for (index, statement) in proctype.statements.iter().enumerate() {
            let is_of_interest = !matches!(
                statement.action,
                Action::Condition(Expression::Constant(_))
                    | Action::Assert(Expression::Constant(0))
                    | Action::Exit
            );
            if is_of_interest && !executed.contains(&(number, index)) {
                lines.insert(format!(
                    "{}: {} never executes `{}`",
                    statement.place, proctype.name, statement.text
                ));
            }
        }
    }
    lines
}
