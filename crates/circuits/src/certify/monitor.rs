//! From justice to a bad state.

use crate::{Circuit, Monitor, Signal};

/// A certificate could otherwise ask for any amount of memory.
const MAX_COUNT: usize = 1 << 16;

/// The circuit with the monitor added, and its bad signal. If an infinite run meets each target
/// infinitely often, then some run is bad. The monitor adds no constraint, and changes no old latch.
pub fn monitored(
    circuit: &Circuit,
    targets: &[Signal],
    monitor: &Monitor,
) -> Result<(Circuit, Signal), String> {
    let mut extended = circuit.clone();
    let bad = match monitor {
        Monitor::Loop(latches) if latches.iter().all(|&latch| latch < circuit.latches.len()) => {
            add_loop(&mut extended, targets, latches)
        }
        Monitor::Count(count) if *count <= MAX_COUNT => add_count(&mut extended, targets, *count),
        _ => return Err("the monitor does not fit the circuit".into()),
    };
    Ok((extended, bad))
}

/// The first new input says when to save the latches. An infinite run has some state infinitely often.
fn add_loop(circuit: &mut Circuit, targets: &[Signal], latches: &[usize]) -> Signal {
    let save = circuit.add_input();
    let is_saved = circuit.add_latch(Some(false));
    let is_in_loop = circuit.graph.or(is_saved, save);
    circuit.set_next(is_saved, is_in_loop);
    let mut conditions = vec![is_saved];
    for &target in targets {
        let was_met = circuit.add_latch(Some(false));
        let is_met = circuit.graph.and(is_in_loop, target);
        let next = circuit.graph.or(was_met, is_met);
        circuit.set_next(was_met, next);
        conditions.push(was_met);
    }
    for &latch in latches {
        let present = circuit.graph.latch(latch);
        // With the same reset, the copy of a constant latch is constant too.
        let saved = circuit.add_latch(circuit.latches[latch].reset);
        let next = circuit.graph.ite(is_saved, saved, present);
        circuit.set_next(saved, next);
        conditions.push(circuit.graph.iff(saved, present));
    }
    circuit.graph.all(conditions)
}

/// A round ends when all targets have been met since the last one. Each of `count` latches absorbs one round.
fn add_count(circuit: &mut Circuit, targets: &[Signal], count: usize) -> Signal {
    let mut flags = Vec::new();
    for &target in targets {
        let was_met = circuit.add_latch(Some(false));
        flags.push((was_met, circuit.graph.or(was_met, target)));
    }
    let round_ends = circuit.graph.all(flags.iter().map(|&(_, is_met)| is_met));
    for (was_met, is_met) in flags {
        let next = circuit.graph.and(is_met, !round_ends);
        circuit.set_next(was_met, next);
    }
    let mut overflows = round_ends;
    for _ in 0..count {
        let is_full = circuit.add_latch(Some(false));
        let next = circuit.graph.or(is_full, overflows);
        circuit.set_next(is_full, next);
        overflows = circuit.graph.and(is_full, round_ends);
    }
    overflows
}
