#include "evaluator.h"

#include "llvm/ADT/Twine.h"

namespace hone::test {

namespace {

int64_t lowest(unsigned width) { return -(int64_t{1} << (width - 1)); }
int64_t ones(unsigned width) { return (int64_t{1} << width) - 1; }
int64_t asSigned(int64_t number, unsigned width) {
  return number >> (width - 1) ? number - ones(width) - 1 : number;
}
bool fitsSigned(int64_t number, unsigned width) { return number >= lowest(width) && number < -lowest(width); }
bool fitsUnsigned(int64_t number, unsigned width) { return number >= 0 && number <= ones(width); }
uint64_t everyNumber(unsigned width) { return llvm::maskTrailingOnes<uint64_t>(1U << width); }

/// Memory holds one object, as large as an object can be, across the middle of the address space.
bool isInObject(int64_t address, unsigned width) { return address >= 3 && address < 3 - lowest(width); }

bool compare(IntPredicate p, int64_t a, int64_t b, int64_t sa, int64_t sb) {
  // clang-format off
  switch (p) {
  case IntPredicate::Eq: return a == b;
  case IntPredicate::Ne: return a != b;
  case IntPredicate::Ugt: return a > b;
  case IntPredicate::Uge: return a >= b;
  case IntPredicate::Ult: return a < b;
  case IntPredicate::Ule: return a <= b;
  case IntPredicate::Sgt: return sa > sb;
  case IntPredicate::Sge: return sa >= sb;
  case IntPredicate::Slt: return sa < sb;
  case IntPredicate::Sle: return sa <= sb;
  }
  // clang-format on
  llvm_unreachable("no predicate");
}

} // namespace

int64_t apply(const Operation &operation, unsigned from, unsigned to, int64_t a, int64_t b, int64_t c) {
  int64_t sa = asSigned(a, from), sb = asSigned(b, from);
  auto has = [&](Flag flag) { return operation.flags.has(flag); };
  auto wrap = [&](int64_t number) { return number & ones(to); };
  auto unless = [&](bool isPoison, int64_t number) { return isPoison ? Poison : wrap(number); };
  auto wraps = [&](int64_t unsignedResult, int64_t signedResult) {
    return (has(Flag::NoUnsignedWrap) && !fitsUnsigned(unsignedResult, to)) ||
           (has(Flag::NoSignedWrap) && !fitsSigned(signedResult, to));
  };
  auto checked = [&](int64_t number, bool isSigned) {
    return (number & ones(from)) | int64_t{!(isSigned ? fitsSigned : fitsUnsigned)(number, from)} << from;
  };
  auto saturated = [&](int64_t number) { return wrap(std::clamp(number, lowest(to), -lowest(to) - 1)); };
  bool signedDivisionFails = b == 0 || (sa == lowest(from) && sb == -1);
  auto bits = static_cast<uint64_t>(a);
  // clang-format off
  switch (operation.op) {
  case Op::Add: return unless(wraps(a + b, sa + sb), a + b);
  case Op::Sub: return unless(wraps(a - b, sa - sb), a - b);
  case Op::Mul: return unless(wraps(a * b, sa * sb), a * b);
  case Op::UDiv: return b == 0 ? Undefined : unless(has(Flag::Exact) && a % b, a / b);
  case Op::SDiv: return signedDivisionFails ? Undefined : unless(has(Flag::Exact) && sa % sb, sa / sb);
  case Op::URem: return b == 0 ? Undefined : a % b;
  case Op::SRem: return signedDivisionFails ? Undefined : wrap(sa % sb);
  case Op::Shl: return unless(b >= to || wraps(a << b, sa << b), a << b);
  case Op::LShr: return unless(b >= to || (has(Flag::Exact) && a & ones(b)), a >> b);
  case Op::AShr: return unless(b >= to || (has(Flag::Exact) && a & ones(b)), sa >> b);
  case Op::And: return a & b;
  case Op::Or: return unless(has(Flag::Disjoint) && a & b, a | b);
  case Op::Xor: return a ^ b;
  case Op::Trunc: return unless(wraps(a, sa), a);
  case Op::ZExt: return unless(has(Flag::NonNegative) && sa < 0, a);
  case Op::SExt: return wrap(sa);
  case Op::PtrToInt:
  case Op::IntToPtr: return wrap(a);
  case Op::ICmp: return unless(has(Flag::SameSign) && (sa < 0) != (sb < 0), compare(operation.intPredicate(), a, b, sa, sb));
  case Op::SMin: return wrap(std::min(sa, sb));
  case Op::SMax: return wrap(std::max(sa, sb));
  case Op::UMin: return std::min(a, b);
  case Op::UMax: return std::max(a, b);
  case Op::Abs: return unless(b && sa == lowest(to), std::abs(sa));
  case Op::CtPop: return std::popcount(bits);
  case Op::Ctlz: return unless(b && !a, to - std::bit_width(bits));
  case Op::Cttz: return unless(b && !a, a ? std::countr_zero(bits) : to);
  case Op::FShl: return wrap((a << to | b) << c % to >> to);
  case Op::FShr: return wrap((a << to | b) >> c % to);
  case Op::SCmp: return wrap((sa > sb) - (sa < sb));
  case Op::UCmp: return wrap((a > b) - (a < b));
  case Op::SAddSat: return saturated(sa + sb);
  case Op::SSubSat: return saturated(sa - sb);
  case Op::UAddSat: return std::min(a + b, ones(to));
  case Op::USubSat: return a > b ? a - b : 0;
  case Op::SAddOverflow: return checked(sa + sb, true);
  case Op::UAddOverflow: return checked(a + b, false);
  case Op::SSubOverflow: return checked(sa - sb, true);
  case Op::USubOverflow: return checked(a - b, false);
  case Op::SMulOverflow: return checked(sa * sb, true);
  case Op::UMulOverflow: return checked(a * b, false);
  case Op::ExtractValue: return operation.member() ? a >> (from - 1) : wrap(a);
  // clang-format on
  case Op::PtrAdd: {
    auto scale = static_cast<int64_t>(operation.scale());
    int64_t end = a + sb * scale;
    return unless(wraps(a + b * scale, sb * scale) || (has(Flag::NoSignedWrap) && !fitsUnsigned(end, to)) ||
                      (has(Flag::InBounds) && b != 0 && !(isInObject(a, to) && isInObject(end, to))),
                  end);
  }
  default:
    llvm::report_fatal_error("the evaluator does not know " + spelling(operation.op));
  }
}

namespace {

unsigned widthOf(const TypeTable &types, Type type) {
  return type.isAggregate() ? types.member(type, 0).type.width() + 1 : types.bitSize(type);
}

} // namespace

Program::Program(const Function &fn, bool ignoreFlags) : argumentWidths(fn.argumentCount()) {
  for (Value inst : fn.body(fn.entry()))
    if (isPure(fn.op(inst)))
      add(fn, inst);
  result = add(fn, fn.operand(fn.terminator(fn.entry()), 0));
  if (ignoreFlags)
    for (Step &step : steps)
      step.operation.flags = {};
}

unsigned Program::add(const Function &fn, Value v) {
  if (unsigned known = positions.get(v))
    return known - 1;
  Step step = {fn.operation(v), widthOf(fn.types(), fn.type(v))};
  assert(step.width <= MaxEvaluatedWidth + fn.type(v).isAggregate());
  for (Value operand : fn.operands(v))
    step.operands.push_back(add(fn, operand));
  if (!step.operands.empty())
    step.operandWidth = steps[step.operands[0]].width;
  if (fn.is(v, Op::Argument))
    argumentWidths[step.operation.payload] = step.width;
  steps.push_back(step);
  return (positions[v] = steps.size()) - 1;
}

Program::Outcomes Program::run(ArrayRef<Outcomes> arguments) const {
  SmallVector<Outcomes, 32> values;
  for (const Step &step : steps) {
    auto operand = [&](unsigned index) {
      return index < step.operands.size() ? values[step.operands[index]] : Outcomes{1};
    };
    Outcomes a = operand(0), b = operand(1), c = operand(2), out;
    Op op = step.operation.op;
    if (op == Op::Argument) {
      out = arguments[step.operation.payload];
    } else if (op == Op::Int || op == Op::Address || op == Op::Zero) {
      out.numbers = uint64_t{1} << step.operation.payload;
    } else if (op == Op::Undef || op == Op::Poison) {
      out = {everyNumber(step.width), op == Op::Poison};
    } else if (op == Op::Aggregate) {
      out = {(b.numbers & 1 ? a.numbers : 0) | (b.numbers & 2 ? a.numbers << (1U << step.operandWidth) : 0),
             a.poison || b.poison};
    } else if (op == Op::Freeze) {
      out.numbers = a.poison ? everyNumber(step.width) : a.numbers;
    } else if (op == Op::Select) {
      out.numbers = (a.numbers & 2 ? b.numbers : 0) | (a.numbers & 1 ? c.numbers : 0);
      out.poison = a.poison || (a.numbers & 2 && b.poison) || (a.numbers & 1 && c.poison);
    } else {
      out.poison = a.poison || b.poison || c.poison;
      // Poison may be any number, so dividing by it is undefined, and so is dividing it by -1.
      for (uint64_t as = a.numbers; as; as &= as - 1)
        for (uint64_t bs = b.numbers; bs; bs &= bs - 1)
          for (uint64_t cs = c.numbers; cs; cs &= cs - 1) {
            int64_t number = apply(step.operation, step.operandWidth, step.width, std::countr_zero(as),
                                   std::countr_zero(bs), std::countr_zero(cs));
            if (number == Undefined)
              return {.undefined = true};
            out.poison |= number == Poison;
            out.numbers |= number == Poison ? 0 : uint64_t{1} << number;
          }
    }
    if (out.poison)
      out.numbers = everyNumber(step.width);
    values.push_back(out);
  }
  return values[result];
}

std::string Program::counterexample(const Program &target) const {
  std::vector<Outcomes> arguments(argumentWidths.size(), {1});
  // Counts through the numbers of each argument, then undef, then poison.
  auto advance = [&] {
    for (auto [argument, width] : llvm::zip(arguments, argumentWidths)) {
      if (width == 0)
        continue;
      if (argument.poison) {
        argument = {1};
        continue;
      }
      if (argument.numbers == everyNumber(width))
        argument.poison = true;
      else
        argument.numbers =
            argument.numbers == uint64_t{1} << ones(width) ? everyNumber(width) : argument.numbers << 1;
      return true;
    }
    return false;
  };
  auto show = [](Outcomes v) -> std::string {
    if (v.undefined || v.poison)
      return v.undefined ? "undefined" : "poison";
    std::string text;
    for (uint64_t rest = v.numbers; rest; rest &= rest - 1)
      text += (text.empty() ? "" : "|") + std::to_string(std::countr_zero(rest));
    return text;
  };
  do {
    Outcomes allowed = run(arguments);
    if (allowed.undefined)
      continue;
    Outcomes got = target.run(arguments);
    if (!got.undefined && (allowed.poison || (!got.poison && (got.numbers & ~allowed.numbers) == 0)))
      continue;
    std::string text;
    for (size_t index = 0; index < arguments.size(); ++index)
      if (argumentWidths[index])
        text += "%" + std::to_string(index + 1) + " = " + show(arguments[index]) + ", ";
    return text + "result " + show(got) + " instead of " + show(allowed);
  } while (advance());
  return {};
}

} // namespace hone::test
