#include "transform/scalar/merge_fills.h"

#include "analysis/alias.h"
#include "ir/address.h"
#include "simplify/reinterpret.h"
#include "target/library.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// Stores alone are joined if they fill a vector register.
constexpr int64_t MinStoredBytes = 16;
/// Keeps the sums of offsets and sizes from overflowing.
constexpr unsigned MaxOffsetBits = 31;

class FillMerger {
public:
  FillMerger(Function &fn, Context &context) : fn(fn), context(context) {}

  void run(Block b) {
    for (Value inst : fn.body(b)) {
      Op op = fn.op(inst);
      if (isPure(op))
        continue;
      if ((op != Op::Store && op != Op::MemSet) || !fn.access(inst).isSimple()) {
        endRun(inst);
        continue;
      }
      BaseAndOffset address = stripConstantOffsets(fn, fn.operand(inst, 0));
      if (!address.hasSameBase(base))
        endRun(inst);
      base = address;
      writes.push_back({inst, address.offset});
    }
  }

private:
  struct Write {
    Value inst;
    int64_t begin, end = 0;
    Value byte; ///< None unless all its bytes are the same.
  };

  void endRun(Value place) {
    if (writes.size() > 1 && sortDisjoint())
      for (ArrayRef<Write> rest = writes; !rest.empty();) {
        size_t count = 1;
        while (count < rest.size() && rest[0].byte && rest[count].byte == rest[0].byte &&
               rest[count].begin == rest[count - 1].end)
          ++count;
        if (count > 1)
          join(rest.take_front(count), place);
        rest = rest.drop_front(count);
      }
    writes.clear();
  }

  /// Completes the writes and sorts them. False if any might overlap.
  bool sortDisjoint() {
    for (Write &write : writes) {
      uint64_t size = locationOf(fn, write.inst).size;
      if (!llvm::isUIntN(MaxOffsetBits, size) || !llvm::isIntN(MaxOffsetBits, write.begin))
        return false;
      write.end = write.begin + static_cast<int64_t>(size);
      if (Value stored = fn.operand(write.inst, 1); hasPlainBytes(fn.types(), fn.type(stored)))
        write.byte = repeatedByte(fn, stored);
    }
    llvm::sort(writes, [](const Write &a, const Write &b) {
      return std::pair(a.begin, a.inst) < std::pair(b.begin, b.inst);
    });
    auto overlap = [](const Write &a, const Write &b) { return a.end > b.begin; };
    // With narrow addresses, the highest write could wrap around to the lowest.
    return llvm::adjacent_find(writes, overlap) == writes.end() &&
           llvm::isUIntN(sizeType().width(), writes.back().end - writes.front().begin);
  }

  Type sizeType() const { return fn.types().indexType(fn.type(base.base)); }

  void join(ArrayRef<Write> pieces, Value place) {
    Value first = pieces.front().inst;
    int64_t size = pieces.back().end - pieces.front().begin;
    auto isStore = [&](const Write &write) { return fn.is(write.inst, Op::Store); };
    if ((size < MinStoredBytes && llvm::all_of(pieces, isStore)) || !mayIntroduce(fn, Op::MemSet))
      return;
    fn.insert(Operation::accessing(Op::MemSet, {}, {.align = fn.access(first).align}),
              {fn.operand(first, 0), pieces.front().byte, fn.constInt(sizeType(), size)}, place,
              fn.loc(first));
    for (const Write &piece : pieces) {
      Value address = fn.operand(piece.inst, 0);
      fn.erase(piece.inst);
      eraseIfDead(fn, address);
    }
    context.count("merge-fills.writes-joined", pieces.size());
  }

  Function &fn;
  Context &context;
  BaseAndOffset base;
  SmallVector<Write, 16> writes;
};

} // namespace

void mergeFills(Function &fn, Context &context) {
  if (fn.count(Op::Store) + fn.count(Op::MemSet) < 2 || fn.module().isGpu())
    return;
  FillMerger merger(fn, context);
  for (Block b : fn.blocks())
    merger.run(b);
}

} // namespace hone
