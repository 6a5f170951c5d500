#include "nesting.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

/// Takes the name that follows a "%" off the front of `text`.
static StringRef takeName(StringRef &text) {
  size_t length = text.starts_with('"') ? text.find('"', 1) : text.find_first_of(" \t\r,=}]>)*");
  StringRef name = text.take_front(length);
  text = text.drop_front(name.size());
  return name;
}

bool hone::hasChainOfTypes(StringRef text, unsigned limit) {
  DenseMap<StringRef, unsigned> depths;
  for (StringRef line : split(text, '\n')) {
    if (!line.consume_front("%"))
      continue;
    StringRef defined = takeName(line);
    if (!line.ltrim("\" =").starts_with("type"))
      continue;
    unsigned deepest = 0;
    while (!(line = line.split('%').second).empty())
      deepest = std::max(deepest, depths.lookup(takeName(line)));
    if (deepest == limit)
      return true;
    depths[defined] = deepest + 1;
  }
  return false;
}
