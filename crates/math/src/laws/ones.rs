//! The exact laws of runs of ones in a block of fair bits.

/// The chances that `width` ones in a row start at 0, 1, … places of a block of `length` bits. The last of the
/// `classes` takes all higher counts, and the first is the chance that the longest run is shorter than `width`.
pub fn ones_in_a_row_masses(length: usize, width: usize, classes: usize) -> Vec<f64> {
    // For each count so far, the chance of each number of trailing ones, up to `width - 1` or more.
    let mut states = vec![vec![0.0; width]; classes];
    states[0][0] = 1.0;
    for _ in 0..length {
        let mut promoted = 0.0;
        for (count, trailing) in states.iter_mut().enumerate() {
            let (total, completed) = (trailing.iter().sum::<f64>(), trailing[width - 1] / 2.0);
            (1..width).rev().for_each(|ones| trailing[ones] = trailing[ones - 1] / 2.0);
            trailing[0] = total / 2.0;
            trailing[width - 1] += promoted + if count == classes - 1 { completed } else { 0.0 };
            promoted = completed;
        }
    }
    states.iter().map(|trailing| trailing.iter().sum()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masses_agree_with_enumeration() {
        for width in [1, 2, 5] {
            let mut shares = [0.0; 4];
            for block in 0..1u32 << 12 {
                let count = (0..=12 - width).filter(|start| (block >> start).trailing_ones() as usize >= width).count();
                shares[count.min(3)] += 1.0 / 4096.0;
            }
            assert_eq!(ones_in_a_row_masses(12, width, 4), shares);
        }
    }
}
