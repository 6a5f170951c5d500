#include "analysis/tbaa.h"

namespace hone {

namespace {

/// How deep a type is followed.
constexpr unsigned MaxDepth = 64;

/// The root that the descent from `from` ends in; none if it meets `other` first, or cannot be followed.
TbaaType rootAvoiding(const Module &module, const TbaaTagNode &from, const TbaaTagNode &other) {
  TbaaType type = from.base;
  uint64_t offset = from.offset;
  for (unsigned depth = 0; type && depth < MaxDepth; ++depth) {
    if (type == other.base && (offset == other.offset || type == other.access || type == from.access))
      break;
    ArrayRef<TbaaTypeNode::Field> fields = module.tbaaTypes[type].fields;
    if (fields.empty())
      return type;
    const auto *after =
        llvm::partition_point(fields, [&](const auto &field) { return field.offset <= offset; });
    if (after == fields.begin())
      break;
    type = after[-1].type;
    offset -= after[-1].offset;
  }
  return {};
}

} // namespace

bool TypeBasedAliases::lookUp(TbaaTag a, TbaaTag b) {
  Answer &answer = answers[(a.index * 89 + b.index) & (answers.size() - 1)];
  if (answer.a != a || answer.b != b) {
    const TbaaTagNode &first = module->tbaaTags[a], &second = module->tbaaTags[b];
    TbaaType root = rootAvoiding(*module, first, second);
    answer = {a, b, !root || root != rootAvoiding(*module, second, first)};
  }
  return answer.mayAlias;
}

} // namespace hone
