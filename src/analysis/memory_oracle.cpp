#include "analysis/memory_oracle.h"

#include "analysis/memdep.h"
#include "analysis/memory_ssa.h"
#include "ir/effects.h"

namespace hone {

void MemoryOracle::attach(const Function &fn, const Dominators &tree, AliasAnalysis &aliases) {
  this->fn = &fn;
  this->tree = &tree;
  this->aliases = &aliases;
}

bool MemoryOracle::isWrite(Value inst) const {
  Op op = fn->op(inst);
  if (op == Op::Load)
    return !fn->access(inst).isSimple() && effects(*fn, inst).writes;
  if (!isCall(op))
    return hasTrait(op, op_traits::Writes) || op == Op::Opaque;
  Effects does = effects(*fn, inst);
  return does.writes || (does.pinned && callAttrs(*fn, inst).has(Attr::ReturnsTwice));
}

MemoryState MemoryOracle::clobber(Value reader) {
  if (fn->is(reader, Op::Load))
    return clobberBefore(reader, locationOf(*fn, reader));
  if (!effects(*fn, reader).reads)
    return {};
  return search(fn->block(reader), reader, {.call = reader});
}

MemoryOracle &memoryOracle(OracleKind kind, const Function &fn, Context &context, AliasAnalysis &aliases) {
  if (kind == OracleKind::MemDep) {
    auto &scan = context.scratch<MemDep>();
    scan.reset(fn, dominators(fn, context), aliases);
    return scan;
  }
  auto &form = context.scratch<MemorySsa>();
  form.build(fn, dominators(fn, context), aliases);
  return form;
}

} // namespace hone
