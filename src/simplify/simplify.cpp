#include "simplify/simplify.h"

namespace hone {

Value simplify(Function &, const Operation &, ArrayRef<Value>, Trust) { return {}; }
Value foldConstantLoad(Function &, Type, Value) { return {}; }

} // namespace hone
