//! Reasons why properties may hold for nothing.

use super::{Trace, Warning};
use mep_verdicts::WarningKind;

pub fn no_initial_state() -> Warning {
    Warning {
        kind: WarningKind::NoInitialState,
        message: "the model has no initial state, so every property holds".into(),
        trace: None,
    }
}

pub fn no_fair_run() -> Warning {
    Warning {
        kind: WarningKind::NoFairRun,
        message: "the model has no fair, infinite run, so every CTL and LTL property holds".into(),
        trace: None,
    }
}

pub fn dead_end(trace: Trace) -> Warning {
    Warning {
        kind: WarningKind::Doubt,
        message:
            "this run ends in a state with no successor; CTL and LTL speak of infinite runs only"
                .into(),
        trace: Some(trace),
    }
}
