#include "ir/attributes.h"

namespace hone {

void ValueFacts::add(const ValueFacts &other) {
  flags |= other.flags;
  align = std::max(align, other.align);
  access &= other.access;
  captures &= other.captures;
  dereferenceable = std::max(dereferenceable, other.dereferenceable);
  dereferenceableOrNull = std::max(dereferenceableOrNull, other.dereferenceableOrNull);
  if (!range)
    range = other.range;
  if (byValType.isVoid())
    byValType = other.byValType;
}

} // namespace hone
