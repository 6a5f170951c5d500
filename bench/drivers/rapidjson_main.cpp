// Writes, validates, parses and compares a document with RapidJSON.
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>

#include "corpus.h"

using namespace rapidjson;

static void writeRecords(StringBuffer &text, uint64_t seed) {
  Writer<StringBuffer> writer(text);
  writer.StartArray();
  for (int id = 0; id < 3000; id++) {
    char word[20];
    writer.StartObject();
    for (const char *key : {"name", "caf\u00e9", "line\n"}) {
      writer.Key(key);
      writer.String(word, next_word(&seed, word));
    }
    writer.Key("readings");
    writer.StartArray();
    for (int i = 0; i < 8; i++)
      i % 2 ? writer.Double(next_unit(&seed) * 360) : writer.Uint(next_random(&seed));
    writer.EndArray();
    writer.EndObject();
  }
  writer.EndArray();
}

int main(int argc, char **argv) {
  for (int round = rounds_from(argc, argv); round > 0; round--) {
    StringBuffer compact, pretty;
    writeRecords(compact, round);
    Document first, second;
    CHECK(!first.Parse<kParseFullPrecisionFlag>(compact.GetString()).HasParseError());
    PrettyWriter<StringBuffer> writer(pretty);
    first.Accept(writer);
    second.Parse<kParseFullPrecisionFlag | kParseValidateEncodingFlag>(pretty.GetString());
    printf("%d %016llx\n", first == second, checksum(0, pretty.GetString(), pretty.GetSize()));
  }
  return 0;
}
