#include "ir/type.h"

#include "llvm/ADT/APFloat.h"

namespace hone {

const llvm::fltSemantics &Type::floatSemantics() const {
  using llvm::APFloat;
  constexpr APFloat::Semantics ByFormat[] = {
      APFloat::S_IEEEhalf,          APFloat::S_BFloat,   APFloat::S_IEEEsingle,     APFloat::S_IEEEdouble,
      APFloat::S_x87DoubleExtended, APFloat::S_IEEEquad, APFloat::S_PPCDoubleDouble};
  assert(isFloatOrVector());
  return APFloat::EnumToSemantics(ByFormat[detail()]);
}

Type TypeTable::add(Type::Kind kind, Entry entry) {
  entries.push_back(std::move(entry));
  return Type::inTable(kind, entries.size() - 1);
}

TypeTable::Member TypeTable::member(Type aggregate, uint64_t index) const {
  const Entry &entry = entries[aggregate.payload()];
  assert(aggregate.isAggregate() && index < entry.count);
  if (aggregate.kind() == Type::Kind::Struct)
    return entry.members[index];
  return {entry.members[0].type, entry.members[0].offset * index};
}

} // namespace hone
