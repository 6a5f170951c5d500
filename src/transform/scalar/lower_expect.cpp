#include "transform/scalar/lower_expect.h"

#include "simplify/simplify.h"
#include "transform/utils/edges.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// The weights that clang gives to `[[likely]]`.
constexpr uint32_t LikelyWeight = 2000, UnlikelyWeight = 1;
/// The sum of the weights that stand for a given probability.
constexpr double WholeWeight = 1U << 31;
/// How many casts and comparisons an expectation is carried through.
constexpr unsigned MaxSteps = 8;

/// Whether `v` is a conversion of its first operand, or a test of it against a constant.
bool isConversion(const Function &fn, Value v) {
  Op op = fn.op(v);
  if (op == Op::ICmp || op == Op::Xor)
    return fn.is(fn.operand(v, 1), Op::Int);
  return op == Op::ZExt || op == Op::SExt || op == Op::Trunc;
}

Value convert(Function &fn, Value conversion, Value constant) {
  SmallVector<Value, 2> operands(fn.operands(conversion));
  operands[0] = constant;
  return constant ? simplify(fn, fn.operation(conversion), operands) : Value();
}

class Expectation {
public:
  Expectation(Function &fn, Value call) : fn(fn), call(call), expected(fn.operand(call, 1)) {
    if (fn.is(call, Op::ExpectWithProbability))
      probability = fn.bits(fn.operand(call, 2)).bitsToDouble();
  }

  /// Only the first expectation about a phi counts, and adds it to `weighedPhis`.
  void apply(llvm::DenseSet<Value> &weighedPhis) {
    if (!fn.is(expected, Op::Int))
      return;
    weighUsers(call, expected, MaxSteps);
    weighPhiEdges(weighedPhis);
  }

private:
  void favour(Edge likely) {
    Block b = fn.source(likely);
    if (!likely || hasWeights(fn, b) || fn.outgoing(b).size() < 2)
      return;
    auto weightOf = [](double share) { return static_cast<uint32_t>(share * (WholeWeight - 2)) + 1; };
    uint32_t high = probability ? weightOf(*probability) : LikelyWeight;
    uint32_t low = probability ? weightOf((1 - *probability) / (fn.outgoing(b).size() - 1)) : UnlikelyWeight;
    for (Edge e : fn.outgoing(b))
      fn.setWeight(e, e == likely ? high : low);
  }

  void weighUsers(Value v, Value constant, unsigned stepsLeft) {
    for (Use use : fn.uses(v)) {
      if (fn.is(use.user, Op::Branch) || fn.is(use.user, Op::Switch))
        favour(edgeTakenFor(fn, fn.block(use.user), constant));
      else if (stepsLeft != 0 && isConversion(fn, use.user))
        weighUsers(use.user, convert(fn, use.user, constant), stepsLeft - 1);
      else if (stepsLeft != 0 && fn.is(use.user, Op::Phi) && fn.operandCount(use.user) == 1)
        weighUsers(use.user, constant, stepsLeft - 1);
    }
  }

  void weighPhiEdges(llvm::DenseSet<Value> &weighedPhis) {
    SmallVector<Value, MaxSteps> conversions;
    Value phi = fn.operand(call, 0);
    for (; isConversion(fn, phi) && conversions.size() < MaxSteps; phi = fn.operand(phi, 0))
      conversions.push_back(phi);
    if (!fn.is(phi, Op::Phi) || probability.value_or(1) < 0.5 || !weighedPhis.insert(phi).second)
      return;
    for (Edge e : fn.incoming(fn.block(phi))) {
      Value value = fn.incomingValue(phi, e);
      if (!fn.is(value, Op::Int))
        continue;
      for (Value conversion : llvm::reverse(conversions))
        value = convert(fn, conversion, value);
      if (fn.is(fn.terminator(fn.source(e)), Op::Jump) && fn.onlyPredecessor(fn.source(e)))
        e = fn.incoming(fn.source(e))[0];
      if (value != expected && fn.is(fn.terminator(fn.source(e)), Op::Branch))
        favour(otherEdge(fn, e));
    }
  }

  Function &fn;
  Value call, expected;
  std::optional<double> probability;
};

} // namespace

void lowerExpect(Function &fn, Context &context) {
  unsigned left = fn.count(Op::Expect) + fn.count(Op::ExpectWithProbability);
  context.count("lower-expect.lowered", left);
  llvm::DenseSet<Value> weighedPhis;
  for (uint32_t index = 1; left != 0; ++index) {
    Value v(index);
    if (!fn.is(v, Op::Expect) && !fn.is(v, Op::ExpectWithProbability))
      continue;
    Expectation(fn, v).apply(weighedPhis);
    fn.replaceAndErase(v, fn.operand(v, 0));
    --left;
  }
}

} // namespace hone
