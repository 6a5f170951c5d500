//! Prints, parses and compares a document with the json crate.
mod corpus;

fn main() {
    let mut random = corpus::Random(19);
    let mut document = json::JsonValue::new_array();
    for id in 0..4000 {
        let mut text = String::from("\"caf\u{e9}\"\n");
        random.words(15, &mut text);
        let sizes: Vec<f64> = (0..6).map(|_| random.below(100_000) as f64 / 8.0).collect();
        let record = json::object! { id: id, text: text, sizes: sizes, owner: { active: id % 3 == 0 } };
        document.push(record).expect("an array");
    }
    for round in 0..corpus::rounds() {
        document[round]["id"] = random.below(1000).into();
        let (compact, pretty) = (document.dump(), document.pretty(2));
        let copy = json::parse(&compact).expect("valid JSON");
        assert!(json::parse(&pretty).is_ok_and(|other| other == copy));
        let total: f64 = copy.members().filter_map(|record| record["sizes"][2].as_f64()).sum();
        println!("{total} {:016x}", corpus::checksum(0, pretty.as_bytes()));
    }
}
