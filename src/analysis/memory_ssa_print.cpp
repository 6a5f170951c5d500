// `print<memoryssa>`: the function, with a comment for each merge, each write and each read.
#include "analysis/memory_ssa.h"

#include "ir/effects.h"
#include "ir/printer.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

void printMemorySsa(Function &fn, Context &context) {
  auto &form = context.scratch<MemorySsa>();
  form.build(fn, dominators(fn, context), aliasAnalysis(fn, context));

  llvm::DenseMap<uint32_t, unsigned> numbers;
  auto number = [&](MemoryState state) { numbers.try_emplace(state.id(), numbers.size() + 1); };
  for (Block b : fn.blocks()) {
    if (form.stateAtStart(b).merge() == b)
      number(MemoryState::mergeAt(b));
    for (Value inst : fn.body(b))
      if (form.makesState(inst))
        number(MemoryState::after(inst));
  }
  auto name = [&](MemoryState state) {
    return state.isEntry() ? "liveOnEntry" : std::to_string(numbers.lookup(state.id()));
  };

  llvm::raw_string_ostream out(context.printed);
  print(fn, out, [&](Block b, Value inst) {
    if (!inst && form.stateAtStart(b).merge() == b) {
      out << "  ; " << name(MemoryState::mergeAt(b)) << " = MemoryPhi(";
      llvm::interleave(
          fn.incoming(b), out,
          [&](Edge e) {
            out << '{' << toString(fn, fn.source(e)) << ',' << name(form.stateAtEnd(fn.source(e))) << '}';
          },
          ",");
      out << ")\n";
    } else if (form.makesState(inst)) {
      out << "  ; " << name(MemoryState::after(inst)) << " = MemoryDef(" << name(form.stateBefore(inst))
          << ")\n";
    } else if (inst && effects(fn, inst).reads) {
      out << "  ; MemoryUse(" << name(form.clobber(inst)) << ")\n";
    }
  });
}

} // namespace hone
