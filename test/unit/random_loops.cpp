#include "random_loops.h"

#include "ir/printer.h"
#include "transform/loop/canonical.h"

namespace hone::test {

unsigned loopRounds(unsigned usual) {
  const char *wanted = std::getenv("HONE_LOOP_ROUNDS");
  return wanted ? std::stoul(wanted) : usual;
}

RandomLoops::RandomLoops(unsigned seed)
    : random(seed), narrow(Type::integer(3 + random() % 2)), wide(Type::integer(narrow.width() + 2)),
      isQuiet(oneIn(2)), fn(module, declare()) {
  here = fn.entry();
  available = {fn.argument(0), fn.argument(1), fn.argument(2)};
  do
    addLoop(0);
  while (oneIn(5));
  fn.setTerminator(here, Operation::of(Op::Return), available.back());
  Context context;
  closeLoops(fn, context);
}

GlobalId RandomLoops::declare() {
  module.types.addPointerLayout({});
  module.types.legalIntegers = {narrow.width(), wide.width()};
  Global global;
  global.signature = module.signatures.add({narrow, {narrow, narrow, oneIn(2) ? narrow : wide}});
  global.attributes.flags.set(Attr::MustProgress, oneIn(2));
  return module.globals.add(std::move(global));
}

Flags RandomLoops::wrapFlags() {
  Flags flags;
  flags.set(Flag::NoSignedWrap, oneIn(3));
  flags.set(Flag::NoUnsignedWrap, oneIn(4));
  return flags;
}

Value RandomLoops::constant(Type type) {
  return fn.constInt(type, oneIn(3) ? random() : static_cast<int>(random() % 4) - 1);
}

/// Recent values are the likeliest.
Value RandomLoops::pick() {
  return available[available.size() - 1 - random() % (oneIn(2) ? 3 : available.size())];
}

Value RandomLoops::pick(Type type) { return oneIn(3) ? constant(type) : convert(pick(), type); }

Value RandomLoops::convert(Value v, Type type) {
  if (fn.type(v) == type)
    return v;
  if (type == narrow)
    return emit(Operation::of(Op::Trunc, type, oneIn(3) ? wrapFlags() : Flags()), v);
  if (oneIn(2))
    return emit(Operation::of(Op::SExt, type), v);
  return emit(Operation::of(Op::ZExt, type, oneIn(3) ? Flag::NonNegative : Flags()), v);
}

Value RandomLoops::compare(Value a, Value b) {
  constexpr unsigned Predicates[] = {1, 2, 3, 4, 5, 6, 10, 11, 12, 13};
  Operation test = Operation::icmp(IntPredicate(Predicates[random() % std::size(Predicates)]), fn.type(a));
  test.flags.set(Flag::SameSign, oneIn(12));
  return oneIn(4) ? emit(test, {b, a}) : emit(test, {a, b});
}

void RandomLoops::compute() {
  constexpr Op Ops[] = {Op::Add,  Op::Add,  Op::Sub,  Op::Mul,  Op::Shl,   Op::LShr,
                        Op::UDiv, Op::URem, Op::SDiv, Op::SRem, Op::SMin,  Op::SMax,
                        Op::UMin, Op::UMax, Op::Xor,  Op::Or,   Op::Select};
  Op op = Ops[random() % (oneIn(2) ? 4 : std::size(Ops))];
  Type type = oneIn(3) ? wide : narrow;
  Value a = convert(pick(), type);
  Value b = isShift(op) || (isDivision(op) && !oneIn(4)) ? fn.constInt(type, 1 + random() % 2) : pick(type);
  Flags flags = op <= Op::Mul || op == Op::Shl ? wrapFlags() : op == Op::Or ? Flag::Disjoint : Flags();
  if (op == Op::Select)
    available.push_back(emit(Operation::of(op, type), {compare(a, b), a, constant(type)}));
  else
    available.push_back(emit(Operation::of(op, type, flags), {a, b}));
}

void RandomLoops::show(Value v) {
  emit(Operation::accessing(Op::Store, {}, {.isVolatile = 1}), {fn.zero(Type::pointer()), v});
}

/// Goes on in a new block if the condition holds.
void RandomLoops::branchOff(Value condition, Block away) {
  Block from = std::exchange(here, fn.addBlock());
  fn.setBranch(from, condition, here, away);
}

void RandomLoops::addLoop(unsigned depth) {
  if (oneIn(2))
    compute();
  Type type = oneIn(5) ? wide : narrow;
  Value start = pick(type), limit = pick(type), otherLimit = pick(type), fallback = pick(narrow);
  Value step = oneIn(6) ? pick(type) : oneIn(2) ? fn.constInt(type, oneIn(3) ? -1 : 1) : constant(type);
  Value otherStart = oneIn(3) ? convert(start, narrow) : pick(narrow);
  Block after = fn.addBlock();
  std::vector<Value> results, outside = available;
  auto leaveUnless = [&](Value condition, Value result) {
    results.push_back(convert(result, narrow));
    branchOff(condition, after);
  };
  auto repeat = [&](Value test, Value from, Value to) {
    return emit(fn.operation(test), {fn.operand(test, 0) == from ? to : fn.operand(test, 0),
                                     fn.operand(test, 1) == from ? to : fn.operand(test, 1)});
  };
  Value guard = compare(start, limit);
  if (!oneIn(3))
    leaveUnless(guard, fallback);
  Block header = fn.addBlock();
  fn.setJump(std::exchange(here, header), header);
  Value counter = fn.addPhi(header, type, start), other = fn.addPhi(header, narrow, otherStart);
  Value next = emit(Operation::of(oneIn(6) ? Op::Sub : Op::Add, type, wrapFlags()), {counter, step});
  available.insert(available.end(), {other, next, counter});
  auto mainTest = [&](Value v) { return oneIn(4) ? compare(v, limit) : repeat(guard, start, v); };
  bool testsFirst = oneIn(4);
  if (testsFirst)
    leaveUnless(mainTest(counter), pick());
  for (unsigned count = random() % 4; count != 0; --count)
    compute();
  if (oneIn(3))
    leaveUnless(compare(oneIn(2) ? counter : convert(pick(), type), otherLimit),
                oneIn(2) ? fallback : pick());
  if (depth < 2 && oneIn(4 << depth))
    addLoop(depth + 1);
  if (!isQuiet)
    show(convert(pick(), wide));
  Value amount = oneIn(3) ? convert(step, narrow) : pick(narrow);
  Value otherNext =
      oneIn(5) ? pick(narrow) : emit(Operation::of(Op::Add, narrow, wrapFlags()), {other, amount});
  available.push_back(otherNext);
  if (!testsFirst) {
    Value test = mainTest(oneIn(4) ? counter : next);
    if (oneIn(8)) {
      Value second = compare(next, otherLimit);
      test = oneIn(2) ? emit(Operation::of(Op::And, Type::boolean()), {test, second})
                      : emit(Operation::of(Op::Select, Type::boolean()), {test, second, fn.constBool(false)});
    }
    leaveUnless(test, pick());
  }
  Edge back = fn.setJump(here, header);
  fn.setIncomingValue(counter, back, next);
  fn.setIncomingValue(other, back, otherNext);
  if (!testsFirst)
    fn.redirect(fn.incoming(here)[0], header, back), fn.eraseBlock(here);
  here = after;
  available = std::move(outside);
  available.push_back(fn.addPhi(after, narrow, results));
}

RandomLoops::Input RandomLoops::randomInput() {
  Input input;
  for (unsigned index = 0; index < input.size(); ++index)
    input[index] =
        oneIn(16) ? Poison : static_cast<int64_t>(random() % (1U << fn.type(fn.argument(index)).width()));
  return input;
}

int64_t RandomLoops::evaluate(Value inst) const {
  int64_t a = valueOf(fn.operand(inst, 0)), b = fn.operandCount(inst) > 1 ? valueOf(fn.operand(inst, 1)) : 0;
  if (fn.is(inst, Op::Freeze))
    return a == Poison ? inst.index % 2 : a;
  if (fn.is(inst, Op::Select))
    return a == Poison ? Poison : valueOf(fn.operand(inst, 2 - a));
  if (isDivision(fn.op(inst)) && b <= 0)
    return Undefined;
  if (a == Poison || b == Poison)
    return Poison;
  return apply(fn.operation(inst), fn.type(fn.operand(inst, 0)).width(), fn.type(inst).width(), a, b, 0);
}

std::optional<std::vector<int64_t>> RandomLoops::run(const Input &input, unsigned maxEdges,
                                                     llvm::function_ref<void(Edge)> observe) {
  for (unsigned index = 0; index < input.size(); ++index)
    values[fn.argument(index)] = input[index];
  std::vector<int64_t> shown;
  for (Block b = fn.entry(); maxEdges != 0; --maxEdges) {
    Value inst = fn.first(b);
    for (; inst != fn.terminator(b); inst = fn.next(inst)) {
      if (fn.is(inst, Op::Store)) {
        shown.push_back(valueOf(fn.operand(inst, 1)));
        continue;
      }
      values[inst] = evaluate(inst);
      if (values[inst] == Undefined)
        return std::nullopt;
    }
    int64_t operand = fn.operandCount(inst) != 0 ? valueOf(fn.operand(inst, 0)) : 1;
    if (fn.is(inst, Op::Return)) {
      shown.push_back(operand);
      return shown;
    }
    if (fn.is(inst, Op::Unreachable) || operand == Poison)
      return std::nullopt;
    Edge taken = fn.outgoing(b)[1 - operand];
    if (observe)
      observe(taken);
    b = fn.target(taken);
    SmallVector<std::pair<Value, int64_t>, 8> arriving;
    for (Value phi : fn.phis(b))
      arriving.emplace_back(phi, valueOf(fn.incomingValue(phi, taken)));
    for (auto [phi, value] : arriving)
      values[phi] = value;
  }
  return std::nullopt;
}

std::string RandomLoops::text() const {
  std::string result;
  llvm::raw_string_ostream out(result);
  print(fn, out);
  return result;
}

} // namespace hone::test
