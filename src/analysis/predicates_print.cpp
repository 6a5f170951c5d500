// `print-predicateinfo`: the facts that each edge and each assume adds.
#include "analysis/predicates.h"
#include "ir/printer.h"

namespace hone {

void printPredicates(Function &fn, Context &context) {
  llvm::raw_string_ostream out(context.printed);
  auto &predicates = context.scratch<Predicates>();
  predicates.reset(fn);
  unsigned empty = predicates.mark();
  auto flush = [&](const std::string &heading) {
    if (predicates.mark() != empty)
      out << "  " << heading << ":\n";
    for (const Predicates::Relation &fact : predicates.since(empty)) {
      out << "    " << toString(fn, fact.subject) << (fact.offset ? " + " + toString(fn, fact.offset) : "")
          << ' '
          << (fn.type(fact.subject).isFloat() ? spelling(FloatPredicate(fact.predicate))
                                              : spelling(IntPredicate(fact.predicate)))
          << ' ' << toString(fn, fact.other) << '\n';
    }
    predicates.rewind(empty);
  };

  out << "predicates of " << fn.global().name << ":\n";
  for (Block b : fn.blocks()) {
    for (Value inst : fn.body(b))
      if (fn.is(inst, Op::Assume)) {
        predicates.assume(fn.operand(inst, 0), true);
        flush("assume in " + toString(fn, b));
      }
    for (Edge e : fn.outgoing(b)) {
      predicates.assumeEdge(e);
      flush(toString(fn, b) + " -> " + toString(fn, fn.target(e)));
    }
  }
}

} // namespace hone
