//! A regular expression for a small automaton, by eliminating its states.

use crate::automaton::{Nfa, State};
use std::collections::BTreeMap;

const MAX_STATES: usize = 16;
const MAX_LENGTH: usize = 240;

/// The alternatives, each a sequence of factors. With none it is the empty set.
#[derive(Clone, Default)]
struct Expression(Vec<Vec<String>>);

impl Expression {
    fn empty_word() -> Self {
        Self(vec![Vec::new()])
    }

    fn text(&self) -> String {
        let sequence = |factors: &Vec<String>| match &factors[..] {
            [] => "()".into(),
            _ => factors.join(" "),
        };
        let alternatives: Vec<String> = self.0.iter().map(sequence).collect();
        let are_letters = self.0.iter().all(|factors| factors.len() == 1);
        alternatives.join(if are_letters { "|" } else { " | " })
    }

    /// As the operand of `*` or `?`.
    fn operand(&self) -> String {
        match &self.0[..] {
            [factors] if factors.len() == 1 && !factors[0].ends_with(['*', '+', '?']) => {
                self.text()
            }
            _ => format!("({})", self.text()),
        }
    }

    fn optional(&self) -> String {
        match (&self.0[..], self.text().strip_suffix(['*', '+'])) {
            ([factors], Some(repeated)) if factors.len() == 1 => format!("{repeated}*"),
            _ => self.operand() + "?",
        }
    }

    fn factors(&self) -> Vec<String> {
        let mut nonempty = self.clone();
        nonempty.0.retain(|factors| !factors.is_empty());
        match &self.0[..] {
            [only] => only.clone(),
            _ if nonempty.0.len() < self.0.len() => vec![nonempty.optional()],
            _ => vec![self.operand()],
        }
    }

    fn add(&mut self, alternative: Vec<String>) {
        if !self.0.contains(&alternative) {
            self.0.push(alternative);
        }
    }
}

/// None if it would be too long to read. The automaton is trimmed, and starts in state 0.
pub fn expression(automaton: &Nfa, letters: &[String]) -> Option<String> {
    if automaton.size() == 0 {
        return Some("no word".into());
    }
    if automaton.size() > MAX_STATES || automaton.edge_count() > MAX_LENGTH {
        return None;
    }
    let (start, end) = (State::MAX - 1, State::MAX);
    let mut edges = BTreeMap::from([((start, 0), Expression::empty_word())]);
    for (source, &letter, target) in automaton.all_edges() {
        let label = edges.entry((source, target)).or_default();
        label.add(vec![letters[letter as usize].clone()]);
    }
    for state in automaton.states().filter(|&at| automaton.is_accepting(at)) {
        edges.insert((state, end), Expression::empty_word());
    }
    let mut left: Vec<State> = automaton.states().rev().collect();
    while let Some(index) = (0..left.len()).min_by_key(|&at| paths_through(&edges, left[at])) {
        eliminate(&mut edges, left.remove(index));
        if edges.values().any(|label| label.text().len() > MAX_LENGTH) {
            return None;
        }
    }
    Some(edges[&(start, end)].text())
}

fn paths_through(edges: &BTreeMap<(State, State), Expression>, state: State) -> usize {
    let ends = || edges.keys().filter(|(source, target)| source != target);
    ends().filter(|edge| edge.0 == state).count() * ends().filter(|edge| edge.1 == state).count()
}

fn eliminate(edges: &mut BTreeMap<(State, State), Expression>, state: State) {
    let repeated = edges.remove(&(state, state));
    let entering: Vec<_> = edges.extract_if(.., |edge, _| edge.1 == state).collect();
    let leaving: Vec<_> = edges.extract_if(.., |edge, _| edge.0 == state).collect();
    for ((source, _), before) in &entering {
        let mut prefix = before.factors();
        let is_bare = prefix.is_empty() && repeated.is_none();
        if let Some(repeated) = &repeated {
            let operand = repeated.operand();
            let is_entered_by_it = prefix.pop_if(|last| *last == operand).is_some();
            prefix.push(operand + if is_entered_by_it { "+" } else { "*" });
        }
        for ((_, target), after) in &leaving {
            let label = edges.entry((*source, *target)).or_default();
            let alternatives = if is_bare {
                after.0.clone()
            } else if repeated.is_none() && after.factors().is_empty() {
                before.0.clone()
            } else {
                vec![[prefix.clone(), after.factors()].concat()]
            };
            for factors in alternatives {
                label.add(factors);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn expressions_are_short() {
        let idle = "Transition { init: p; loop: p; accepting: p; } Bad { init: p; accepting: ; }";
        for (edges, expression) in [
            ("p -> p a; accepting: p;", "a*"),
            ("accepting: p;", "()"),
            ("accepting: q;", "no word"),
            (
                "p -> q a; p -> q b; q -> q a; q -> q b; accepting: q;",
                "(a|b)+",
            ),
            ("p -> q a; q -> p b; accepting: p;", "(a b)*"),
            ("p -> q a; q -> r b; r -> r b; accepting: q, r;", "a b*"),
            ("p -> q a; q -> r b; p -> r c; accepting: r;", "c | a b"),
            ("p -> q a; q -> r b; accepting: q, r;", "a b?"),
        ] {
            let system =
                crate::rts::read(&format!("Initial {{ init: p; {edges} }} {idle}")).unwrap();
            let automaton = system
                .initial
                .minimal(&crate::meter::Meter::unlimited())
                .unwrap();
            assert_eq!(
                super::expression(&automaton, &system.letters).unwrap(),
                expression
            );
        }
    }
}
