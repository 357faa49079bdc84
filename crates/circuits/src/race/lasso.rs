//! From a bad run of a loop monitor to an infinite run of the circuit.

use crate::{Circuit, Trace};
use hashbrown::HashMap;

/// A loop is repeated for up to this many steps, and this many evaluations of a node.
const MOST_STEPS: usize = 5_000;
const MOST_EVALUATIONS: usize = 100_000_000;

pub(super) fn of_monitored_trace(circuit: &Circuit, mut trace: Trace) -> Trace {
    // The last state is the saved one again.
    trace.inputs.pop();
    let saves = |inputs: &Vec<bool>| inputs[circuit.inputs];
    let start = trace.inputs.iter().position(saves).unwrap_or_default();
    trace.loop_start = Some(start);
    trace.initial.truncate(circuit.latches.len());
    for inputs in &mut trace.inputs {
        inputs.truncate(circuit.inputs);
    }
    close_on_all_latches(circuit, &mut trace, start);
    trace
}

/// Repeats the loop until the latches outside the goal's cone return too, if that is soon.
fn close_on_all_latches(circuit: &Circuit, trace: &mut Trace, start: usize) {
    let run = |state: Vec<bool>, steps: &[Vec<bool>]| {
        let step = |state: Vec<bool>, inputs: &Vec<bool>| {
            circuit.next_state(&circuit.evaluate(&state, inputs))
        };
        steps.iter().fold(state, step)
    };
    let lap = trace.inputs[start..].to_vec();
    let most_steps = MOST_STEPS.min(MOST_EVALUATIONS / circuit.graph.nodes().len());
    let mut state = run(trace.initial.clone(), &trace.inputs[..start]);
    let mut seen = HashMap::new();
    for laps in 1..=1 + most_steps / lap.len().max(1) {
        seen.insert(state.clone(), laps - 1);
        state = run(state, &lap);
        if let Some(earlier) = seen.get(&state) {
            trace.loop_start = Some(start + earlier * lap.len());
            for _ in 1..laps {
                trace.inputs.extend_from_slice(&lap);
            }
            return;
        }
    }
}
