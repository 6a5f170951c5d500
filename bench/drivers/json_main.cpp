// Builds, prints, parses, converts, compares and patches JSON documents.
#include <nlohmann/json.hpp>

#include "corpus.h"

using nlohmann::json;

static std::string words(uint64_t &seed, int count) {
  std::string text;
  for (char word[20]; count > 0; count--)
    text.append(word, next_word(&seed, word)).append(count % 7 ? " " : "\n\u00e9");
  return text;
}

static json make_record(uint64_t &seed, int id) {
  json record = {{"id", id}, {"active", id % 3 == 0}, {"parent", nullptr}};
  record["name"] = words(seed, 2);
  record["text"] = words(seed, 30);
  for (int i = 0; i < 8; i++)
    record["counts"].push_back(int(next_random(&seed) % 2000000) - 1000000);
  for (int i = 0; i < 3; i++)
    record["position"].push_back(next_unit(&seed) * 360);
  return record;
}

static double total(const json &value) {
  if (value.is_number())
    return value.get<double>();
  if (value.is_string())
    return double(value.get_ref<const std::string &>().size());
  double sum = 0;
  if (value.is_structured())
    for (const json &child : value)
      sum += total(child);
  return sum;
}

int main(int argc, char **argv) {
  uint64_t seed = 3;
  json document;
  for (int id = 0; id < 1000; id++)
    document.push_back(make_record(seed, id));
  for (int round = rounds_from(argc, argv); round > 0; round--) {
    const std::string compact = document.dump(), pretty = document.dump(2, ' ', true);
    json copy = json::parse(compact);
    CHECK(json::accept(pretty) && json::parse(pretty) == copy && copy == document);
    const auto cbor = json::to_cbor(copy), msgpack = json::to_msgpack(copy);
    CHECK(json::from_cbor(cbor) == json::from_msgpack(msgpack));
    for (size_t i = round % 7; i < copy.size(); i += 7)
      copy[json::json_pointer("/" + std::to_string(i) + "/counts/2")] = round;
    const json patch = json::diff(document, copy);
    document = document.patch(patch);
    CHECK(document == copy);
    printf("%zu %zu %zu %016llx %.17g\n", pretty.size(), msgpack.size(), patch.size(),
           checksum(checksum(0, compact.data(), compact.size()), cbor.data(), cbor.size()), total(document));
  }
  return 0;
}
