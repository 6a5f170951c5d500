//! Parses an XML document with roxmltree, and walks the tree.
mod corpus;

fn catalogue() -> String {
    let mut random = corpus::Random(17);
    let mut text = String::from("<catalogue xmlns='urn:books' xmlns:sale='urn:sale'>\n");
    for id in 0..4000 {
        text += &format!("<book id='{id}' sale:price=\"{}\" title='", random.below(900));
        random.words(3, &mut text);
        text += "'>\n";
        for chapter in 0..4 {
            text += "  <chapter>";
            random.words(10, &mut text);
            text += ["&amp; caf\u{e9} ", "<em>&#x41;</em>", "<!-- check -->", "<![CDATA[a < b]]>"][chapter];
            random.words(5, &mut text);
            text += "</chapter>\n";
        }
        text += "</book>\n";
    }
    text + "</catalogue>"
}

fn main() {
    let text = catalogue();
    for round in 0..corpus::rounds() {
        let document = roxmltree::Document::parse(&text).expect("well-formed XML");
        let books = document.descendants().filter(|node| node.has_tag_name(("urn:books", "book")));
        let prices = books.filter_map(|book| book.attribute(("urn:sale", "price"))?.parse::<u64>().ok());
        let texts = document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
        let sum = texts.fold(round as u64, |sum, text| corpus::checksum(sum, text.as_bytes()));
        println!("{} {sum:016x}", prices.sum::<u64>());
    }
}
