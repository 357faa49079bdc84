//! Reasons why properties may hold for nothing.

use crate::model::Property;
use crate::{Trace, Warning};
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

pub fn doubt(message: String) -> Warning {
    Warning {
        kind: WarningKind::Doubt,
        message,
        trace: None,
    }
}

pub fn no_run_found() -> Warning {
    doubt("no run of the model was found in the time; if it has no fair one, its properties hold for nothing".into())
}

pub fn idle_premise(property: &Property, premise: usize) -> Warning {
    let premise = &property.premises[premise].text;
    doubt(format!(
        "the premise `{premise}` is never true, so that part of `{}` holds for nothing",
        property.outline.text
    ))
}
