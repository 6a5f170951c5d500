//! Deterministic inputs and checksums for the drivers of Rust libraries.

pub fn rounds() -> usize {
    std::env::args().nth(1).map_or(1, |count| count.parse().expect("the number of rounds"))
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    /// Appends words of a skewed vocabulary, each with a space.
    pub fn words(&mut self, count: usize, text: &mut String) {
        for _ in 0..count {
            let bits = self.below(13);
            let mut word = Random(self.below(2 << bits) as u64);
            text.extend((0..2 + bits / 3 + word.below(5)).map(|_| b"etaoinshrdlucmfw"[word.below(16)] as char));
            text.push(' ');
        }
    }
}

pub fn checksum(sum: u64, bytes: &[u8]) -> u64 {
    bytes.iter().step_by(7).fold(sum, |sum, &byte| sum.rotate_left(5).wrapping_add(byte.into()))
}
