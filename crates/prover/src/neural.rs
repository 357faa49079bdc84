//! What the trained networks share. No multiplication is fused with an addition, and no function
//! of the C library is called, so every processor gets the same result.

/// A network's file has a row of weights on each line.
pub fn rows<const WIDTH: usize>(text: &str) -> Vec<[f32; WIDTH]> {
    let row = |line: &str| {
        let mut weights = line
            .split(' ')
            .map(|weight| weight.parse().expect("a weight is a number"));
        std::array::from_fn(|_| weights.next().expect("a row is whole"))
    };
    text.lines().map(row).collect()
}

/// Adds each row, times its input, to the sums.
#[inline(always)]
pub fn accumulate<const WIDTH: usize>(
    sums: &mut [f32; WIDTH],
    rows: &[[f32; WIDTH]],
    inputs: &[f32],
) {
    for (weights, input) in rows.iter().zip(inputs) {
        for unit in 0..WIDTH {
            sums[unit] += weights[unit] * input;
        }
    }
}

/// Near enough to the binary logarithm of a positive number.
#[inline]
pub fn log(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}

#[inline]
pub fn log_count(count: u32) -> f32 {
    log(count as f32 + 1.0)
}

#[inline]
pub fn root(count: u32) -> f32 {
    (count as f32).sqrt()
}

#[inline]
pub fn flag(holds: bool) -> f32 {
    u8::from(holds).into()
}
