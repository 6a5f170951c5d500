// Builds, prints, parses, transcodes and queries an XML document with pugixml.
#include "corpus.h"
#include "pugixml.hpp"

#include <string>

struct Text : pugi::xml_writer {
  void write(const void *data, size_t size) override { bytes.append(static_cast<const char *>(data), size); }
  std::string bytes;
};

static std::string print(const pugi::xml_document &document, pugi::xml_encoding encoding) {
  Text text;
  document.save(text, "  ", pugi::format_default, encoding);
  return std::move(text.bytes);
}

static void addBook(pugi::xml_node shelf, uint64_t &seed) {
  char word[20];
  pugi::xml_node book = shelf.append_child("book");
  book.append_attribute("year") = 1900 + next_random(&seed) % 120;
  book.append_attribute("author") = (next_word(&seed, word), word);
  for (int chapter = 0; chapter < 4; chapter++) {
    std::string text;
    for (int count = 0; count < 20; count++)
      text.append(word, next_word(&seed, word)).append(next_random(&seed) % 12 ? " " : " & <\u00e9> ");
    book.append_child("chapter").text() = text.c_str();
  }
}

int main(int argc, char **argv) {
  uint64_t seed = 7;
  pugi::xml_document library;
  for (int i = 0; i < 40; i++) {
    pugi::xml_node shelf = library.append_child("shelf");
    for (int j = 0; j < 40; j++)
      addBook(shelf, seed);
  }
  for (int round = rounds_from(argc, argv); round > 0; round--) {
    const std::string narrow = print(library, pugi::encoding_utf8),
                      wide = print(library, pugi::encoding_utf16);
    pugi::xml_document copy;
    CHECK(copy.load_buffer(wide.data(), wide.size()));
    for (unsigned options : {pugi::parse_minimal, pugi::parse_full, pugi::parse_default})
      CHECK(copy.load_buffer(narrow.data(), narrow.size(), options));
    library.reset(copy);
    double total = 0;
    for (const char *query : {"count(//book[@year > 1960 and starts-with(@author, 't')])",
                              "count(//chapter[contains(normalize-space(.), 'na ')]/..)",
                              "sum(//book[position() mod 3 = 1]/@year)",
                              "count(//chapter[last()]/preceding-sibling::* | //book[1]//text())"})
      total += pugi::xpath_query(query).evaluate_number(library);
    addBook(library.first_child(), seed);
    printf("%zu %016llx %.17g\n", wide.size(), checksum(0, narrow.data(), narrow.size()), total);
  }
  return 0;
}
