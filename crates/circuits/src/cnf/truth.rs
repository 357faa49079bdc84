//! Functions of up to six variables as truth tables, and their clauses.

use hashbrown::HashMap;
use smallvec::SmallVec;

pub const MAX_VARIABLES: usize = 6;

pub const VARIABLES: [u64; MAX_VARIABLES] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// The function with this variable false, and with it true.
#[inline]
pub fn cofactors(truth: u64, variable: usize) -> [u64; 2] {
    let low = truth & !VARIABLES[variable];
    let high = truth & VARIABLES[variable];
    [low | low << (1 << variable), high | high >> (1 << variable)]
}

/// The function with another one in the place of this variable.
#[inline]
pub fn substitute(truth: u64, variable: usize, function: u64) -> u64 {
    let [low, high] = cofactors(truth, variable);
    low & !function | high & function
}

/// Puts a variable in a place that the function does not depend on.
#[inline]
pub fn rename(truth: u64, old: usize, new: usize) -> u64 {
    substitute(truth, old, VARIABLES[new])
}

/// Moves the variables that matter to the front, and their operands with them. Gives their number.
#[inline]
pub fn shrink<T: Copy>(truth: &mut u64, operands: &mut [T]) -> usize {
    let mut count = 0;
    for variable in 0..operands.len() {
        let [low, high] = cofactors(*truth, variable);
        if low != high {
            *truth = low & !VARIABLES[count] | high & VARIABLES[count];
            operands[count] = operands[variable];
            count += 1;
        }
    }
    count
}

/// If the variables in `ones` are true and those in `zeros` false, the function has this value.
#[derive(Clone, Copy)]
pub struct Implicant {
    pub ones: u8,
    pub zeros: u8,
    pub value: bool,
}

/// The implicants of both values of a function. Each is a clause of its definition.
pub type Cover = SmallVec<[Implicant; 8]>;

#[derive(Default)]
pub struct Covers(HashMap<u64, Cover>);

impl Covers {
    pub fn of(&mut self, truth: u64) -> &Cover {
        self.0.entry(truth).or_insert_with(|| {
            let mut cover = Cover::new();
            for (value, function) in [(true, truth), (false, !truth)] {
                let everywhere = Implicant {
                    ones: 0,
                    zeros: 0,
                    value,
                };
                add_sum_of_products(function, function, MAX_VARIABLES, everywhere, &mut cover);
            }
            cover
        })
    }
}

/// Covers a function between `lower` and `upper` of the first `count` variables, and gives it (Minato, 1993).
fn add_sum_of_products(
    lower: u64,
    upper: u64,
    count: usize,
    prefix: Implicant,
    cover: &mut Cover,
) -> u64 {
    if lower == 0 {
        return 0;
    }
    if upper == !0 {
        cover.push(prefix);
        return !0;
    }
    let variable = count - 1;
    let [lower_0, lower_1] = cofactors(lower, variable);
    let [upper_0, upper_1] = cofactors(upper, variable);
    let with_zero = Implicant {
        zeros: prefix.zeros | 1 << variable,
        ..prefix
    };
    let with_one = Implicant {
        ones: prefix.ones | 1 << variable,
        ..prefix
    };
    let done_0 = add_sum_of_products(lower_0 & !upper_1, upper_0, variable, with_zero, cover);
    let done_1 = add_sum_of_products(lower_1 & !upper_0, upper_1, variable, with_one, cover);
    let rest = lower_0 & !done_0 | lower_1 & !done_1;
    let both = add_sum_of_products(rest, upper_0 & upper_1, variable, prefix, cover);
    done_0 & !VARIABLES[variable] | done_1 & VARIABLES[variable] | both
}
