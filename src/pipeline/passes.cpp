// Every pass that `-passes=` knows, under LLVM's name for it. An entry is one of
//
//   pass("name", "What it does", doThing),
//   pass("name", "What it does", doThing, ThingOptions{}, {{"switch", &ThingOptions::on, "global-flag"}}),
//
// perhaps followed by traits such as `.required()`: see pass.h.
#include "pipeline/pass.h"

#include "ir/printer.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {
namespace {

void printFunction(Function &fn, Context &context) {
  llvm::raw_string_ostream out(context.printed);
  print(fn, out);
}

void doNothing(Function &, Context &) {}

} // namespace

ArrayRef<Pass> allPasses() {
  static const Pass table[] = {
      // Across functions.

      // Scalars.

      // Control flow.

      // Memory.

      // Redundancy.

      // Loops.

      // Printers and checks.
      pass("print", "Print each function in hone's IR", printFunction).required(),
      pass("verify", "Check that each function is well formed", doNothing).required(), // See `Monitor`.
      pass("no-op-module", "Do nothing", [](Module &, Context &) {}),
      pass("no-op-cgscc", "Do nothing", [](Module &, ArrayRef<GlobalId>, Context &) {}),
      pass("no-op-function", "Do nothing", doNothing),
      pass("no-op-loop", "Do nothing", doNothing).onLoops(),
  };
  return table;
}

} // namespace hone
