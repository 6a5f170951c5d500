#include "transform/vector/interleave.h"

#include "simplify/term.h"
#include "transform/vector/lanes.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace hone {

namespace {

constexpr unsigned MaxDepth = 8;

class Weaver {
public:
  Weaver(Builder &body, Builder &setup, bool isReversed)
      : fn(body.fn), body(body), setup(setup), isReversed(isReversed) {}

  /// Whether at most one shuffle is left for each vector that the rows come from.
  bool canDoWithoutRows(ArrayRef<Value> rows, unsigned depth) const {
    if (areInvariant(rows) || sourceOf(rows) || (depth != 0 && isOneRowRepeated(rows)))
      return true;
    Term first(fn, rows[0]);
    bool areAlike =
        isStrictLanewise(first.op()) && !staysScalar(first.op(), 1) && llvm::all_of(rows, [&](Value row) {
          return fn.operation(row).sameWork(first.operation()) && fn.useCount(row) <= 1 &&
                 fn.type(fn.operand(row, 0)) == first[0].type();
        });
    return areAlike && depth < MaxDepth &&
           llvm::all_of(
               llvm::seq(fn.operandCount(first)),
               [&](unsigned index) { return canDoWithoutRows(operands(rows, index), depth + 1); });
  }

  Value doWithoutRows(ArrayRef<Value> rows) {
    if (areInvariant(rows))
      return weave(setup, rows);
    unsigned lanes = fn.type(rows[0]).lanes();
    if (Value source = sourceOf(rows))
      return shuffle(body, source, {}, picks(rows.size(), lanes, [&](unsigned row, unsigned lane) {
                       return fn.smallInt(fn.constElement(fn.operand(rows[row], 2), lane)).value_or(-1);
                     }));
    if (isOneRowRepeated(rows))
      return shuffle(body, rows[0], {},
                     picks(rows.size(), lanes, [](unsigned, unsigned lane) { return lane; }));
    Operation operation = fn.operation(rows[0]);
    operation.type = Type::vector(operation.type.scalar(), lanes * rows.size());
    for (Value row : rows)
      operation.flags &= fn.flags(row);
    SmallVector<Value, 3> woven;
    for (unsigned index = 0; index < fn.operandCount(rows[0]); ++index)
      woven.push_back(doWithoutRows(operands(rows, index)));
    return body.build(operation, woven);
  }

  Value weave(Builder &builder, ArrayRef<Value> rows) {
    Type type = fn.type(rows[0]);
    SmallVector<Value, 8> pieces(rows);
    pieces.resize(llvm::bit_ceil(rows.size()), fn.poison(type));
    // Concatenates pairs until two vectors are left.
    for (; pieces.size() > 2; pieces.resize(pieces.size() / 2))
      for (size_t at = 0; at < pieces.size(); at += 2)
        pieces[at / 2] =
            shuffleEvenly(builder, pieces[at], pieces[at + 1], 2 * fn.type(pieces[at]).lanes(), 0, 1);
    return shuffle(builder, pieces[0], pieces.size() > 1 ? pieces[1] : Value(),
                   picks(rows.size(), type.lanes(),
                         [&](unsigned row, unsigned lane) { return row * type.lanes() + lane; }));
  }

private:
  SmallVector<int, 32> picks(unsigned rows, unsigned lanes,
                             llvm::function_ref<int64_t(unsigned row, unsigned lane)> pick) const {
    SmallVector<int, 32> result;
    for (unsigned lane = 0; lane < lanes; ++lane)
      for (unsigned row = 0; row < rows; ++row)
        result.push_back(static_cast<int>(pick(row, isReversed ? lanes - 1 - lane : lane)));
    return result;
  }

  SmallVector<Value, 8> operands(ArrayRef<Value> rows, unsigned index) const {
    return llvm::map_to_vector<8>(rows, [&](Value row) { return fn.operand(row, index); });
  }

  static bool isOneRowRepeated(ArrayRef<Value> rows) { return rows.size() > 1 && llvm::all_equal(rows); }

  bool areInvariant(ArrayRef<Value> rows) const {
    return llvm::none_of(rows, [&](Value row) { return fn.block(row) == fn.block(body.before); });
  }

  /// The one vector from which all rows are shuffled, or none.
  Value sourceOf(ArrayRef<Value> rows) const {
    bool shareSource = llvm::all_of(rows, [&](Value row) {
      return fn.is(row, Op::Shuffle) && fn.operand(row, 0) == fn.operand(rows[0], 0) &&
             fn.is(fn.operand(row, 1), Op::Poison);
    });
    return shareSource ? fn.operand(rows[0], 0) : Value();
  }

  Function &fn;
  Builder &body, &setup;
  bool isReversed;
};

} // namespace

Value interleaveRows(Builder &body, Builder &setup, ArrayRef<Value> rows, bool isReversed) {
  Weaver weaver(body, setup, isReversed);
  return (rows.size() > 1 || isReversed) && weaver.canDoWithoutRows(rows, 0) ? weaver.doWithoutRows(rows)
                                                                             : weaver.weave(body, rows);
}

} // namespace hone
