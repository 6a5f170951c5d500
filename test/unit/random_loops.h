// Random loops on integers so narrow that they often wrap, and an interpreter that runs them.
#pragma once

#include "evaluator.h"

#include <random>

namespace hone::test {

/// How many functions a test tries: `usual`, unless `HONE_LOOP_ROUNDS` says otherwise.
unsigned loopRounds(unsigned usual);

/// A function of three integers with a loop, a nest or two loops in a row. The loops are simple. The function
/// shows values by volatile stores, and returns one.
class RandomLoops {
public:
  explicit RandomLoops(unsigned seed);

  /// Arguments, of which one is sometimes poison.
  using Input = std::array<int64_t, 3>;
  Input randomInput();

  /// What `run` has computed last for `v`: a number or `Poison`.
  int64_t valueOf(Value v) const {
    return fn.is(v, Op::Int) ? fn.bits(v).getZExtValue() : fn.isConstant(v) ? Poison : values.get(v);
  }
  /// The stored values and then the result; nothing if the run is undefined or too long. `observe` is called
  /// before each edge is taken.
  std::optional<std::vector<int64_t>> run(const Input &input, unsigned maxEdges,
                                          llvm::function_ref<void(Edge)> observe = {});
  std::string text() const;

private:
  bool oneIn(unsigned n) { return random() % n == 0; }
  GlobalId declare();
  Value emit(const Operation &operation, ArrayRef<Value> operands) {
    return fn.insert(operation, operands, fn.terminator(here));
  }
  Flags wrapFlags();
  Value constant(Type type);
  Value pick();
  Value pick(Type type);
  Value convert(Value v, Type type);
  Value compare(Value a, Value b);
  void compute();
  void show(Value v);
  void branchOff(Value condition, Block away);
  void addLoop(unsigned depth);
  int64_t evaluate(Value inst) const;

  std::mt19937 random;
  Type narrow, wide;
  Module module;
  Block here;
  std::vector<Value> available;
  SideTable<Value, int64_t> values;
  bool isQuiet;

public:
  Function fn;
};

} // namespace hone::test
