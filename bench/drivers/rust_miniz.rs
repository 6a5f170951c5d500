//! Deflates and inflates text with miniz_oxide, at several levels.
mod corpus;

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib};

fn main() {
    let mut text = String::new();
    corpus::Random(13).words(250_000, &mut text);
    for round in 0..corpus::rounds() {
        let data = &text.as_bytes()[round..];
        for level in [1, 3, 5] {
            let packed = compress_to_vec_zlib(data, level);
            for _ in 0..4 {
                assert!(decompress_to_vec_zlib(&packed).is_ok_and(|back| back == data));
            }
            println!("{} {:016x}", packed.len(), corpus::checksum(0, &packed));
        }
    }
}
