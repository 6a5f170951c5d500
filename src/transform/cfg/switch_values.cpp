// Rules for a switch that only chooses the operands of phis: they are computed or looked up instead.
#include "simplify/builder.h"
#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"

namespace hone {

namespace {

/// The most comparisons, and the most selects, that replace a switch.
constexpr unsigned MaxSelects = 2;
/// The most values between the lowest and the highest case for which a formula is looked for.
constexpr uint64_t MaxSpan = 1024;
/// The most entries of a table in memory for each case.
constexpr uint64_t MaxEntriesPerCase = 3;
constexpr unsigned MaxPhis = 4;

/// The block to which all cases lead; otherwise none.
Block commonTargetOfCases(const Function &fn, Block b) {
  Block join = fn.target(fn.outgoing(b).back());
  return llvm::all_of(fn.outgoing(b).drop_front(), [&](Edge e) { return fn.target(e) == join; }) ? join
                                                                                                 : Block();
}

/// How the value of one phi follows from `index`, the tested value less the lowest case.
struct Formula {
  enum class Kind : uint8_t {
    Constant, ///< `value`
    Linear,   ///< `base + index * step`
    Packed,   ///< `base + (packed >> index * fieldWidth)`, cut to `fieldWidth` bits
    Table,    ///< `entries[index]`, an integer zero-extended from `fieldWidth` bits if that is set
  };
  Kind kind;
  Value value;
  APInt base = APInt(), step = APInt(), packed = APInt();
  unsigned fieldWidth = 0;
  SmallVector<Value, 0> entries = {};
};

/// `table` has the phi's operand for each index, or none where any value will do. It starts with a value.
std::optional<Formula> findFormula(const Function &fn, ArrayRef<Value> table) {
  if (llvm::all_of(table, [&](Value v) { return !v || v == table[0]; }))
    return Formula{.kind = Formula::Kind::Constant, .value = table[0]};
  if (!fn.type(table[0]).isInteger() ||
      !llvm::all_of(table, [&](Value v) { return !v || fn.is(v, Op::Int); }))
    return std::nullopt;

  APInt first = fn.bits(table[0]),
        step = table[1] ? fn.bits(table[1]) - first : APInt(first.getBitWidth(), 1);
  APInt lowest = first, highest = first;
  bool isLinear = true;
  for (auto [index, v] : llvm::enumerate(table)) {
    if (!v)
      continue;
    isLinear &= fn.bits(v) == first + step * index;
    lowest = llvm::APIntOps::smin(lowest, fn.bits(v));
    highest = llvm::APIntOps::smax(highest, fn.bits(v));
  }
  if (isLinear)
    return Formula{.kind = Formula::Kind::Linear, .base = first, .step = step};

  if (first.getBitWidth() == 1)
    lowest = 0, highest = 1;
  unsigned fieldWidth = std::bit_ceil((highest - lowest).getActiveBits());
  size_t bits = fieldWidth * table.size();
  unsigned width = bits <= 32 ? 32 : 64;
  if (bits > width || !fn.types().isLegalInteger(width))
    return std::nullopt;
  APInt packed(width, 0);
  for (auto [index, v] : llvm::enumerate(table))
    if (v)
      packed.insertBits((fn.bits(v) - lowest).getZExtValue(), index * fieldWidth, fieldWidth);
  return Formula{.kind = Formula::Kind::Packed, .base = lowest, .packed = packed, .fieldWidth = fieldWidth};
}

/// Whether the linker can put the constant into read-only data.
bool fitsTable(const Function &fn, Value v) {
  if (!fn.is(v, Op::Global))
    return fn.is(v, Op::Int) || fn.is(v, Op::Float) || fn.is(v, Op::Address) || fn.isUndefOrPoison(v);
  const llvm::Triple &triple = fn.module().triple;
  const Global &global = fn.globalOf(v);
  // An imported symbol, and any in ARM's position-independent modes, has no address until the program runs.
  bool isLate = (triple.isOSBinFormatCOFF() && !global.isExact) || triple.isARM() || triple.isThumb();
  bool mayBeDiscarded = global.linkage == Linkage::Internal && global.comdat;
  return !global.isThreadLocal && !global.isSecluded && !isLate && !mayBeDiscarded;
}

std::optional<Formula> findTable(const Function &fn, ArrayRef<Value> table) {
  Type type = fn.type(table[0]);
  if (!type.isPrimitive() || type.isVector() || fn.types().size(type) > 8 ||
      !llvm::all_of(table, [&](Value v) { return !v || fitsTable(fn, v); }))
    return std::nullopt;
  Formula formula = {.kind = Formula::Kind::Table, .entries = SmallVector<Value, 0>(table)};
  if (type.isInteger()) {
    formula.fieldWidth = 8;
    for (Value v : table)
      if (fn.is(v, Op::Int))
        formula.fieldWidth = std::max(formula.fieldWidth, std::bit_ceil(fn.bits(v).getActiveBits()));
  } else if (type.isPointer() && type.addressSpace() != 0) {
    return std::nullopt;
  }
  return formula;
}

Value emitLookup(Builder &builder, const Formula &formula, Value index, Type type) {
  Function &fn = builder.fn;
  Type field = formula.fieldWidth ? Type::integer(formula.fieldWidth) : type;
  SmallVector<Value, 64> entries(ArrayRef(formula.entries));
  for (Value &entry : entries) {
    if (fn.is(entry, Op::Int))
      entry = fn.constInt(field, fn.bits(entry).zextOrTrunc(field.width()));
    else if (!entry || fn.isUndefOrPoison(entry))
      entry = fn.zero(field);
  }
  uint64_t stride = fn.types().size(field);
  Value position = builder.resize(index, fn.types().indexType(Type::pointer()));
  Value address = builder.ptrAdd(fn.constTable(entries), position, stride, InBoundsFlags);
  Value loaded = builder.load(field, address, {.align = Align(stride)});
  return type.isInteger() ? builder.resize(loaded, type) : loaded;
}

/// Whether `index`, which is below 64, belongs to a case of the switch.
Value emitCaseTest(Builder &builder, Value choice, Value index, const APInt &lowest) {
  Function &fn = builder.fn;
  APInt mask(64, 0);
  for (Value constant : fn.operands(choice).drop_front())
    mask.setBit((fn.bits(constant) - lowest).getZExtValue());
  Type word = Type::integer(mask.isIntN(32) ? 32 : 64);
  Value bits = fn.constInt(word, mask.zextOrTrunc(word.width()));
  return builder.resize(builder.binary(Op::LShr, bits, builder.resize(index, word)), Type::boolean());
}

Value emit(Builder &builder, const Formula &formula, Value index, Type type) {
  Function &fn = builder.fn;
  if (formula.kind == Formula::Kind::Constant)
    return formula.value;
  if (formula.kind == Formula::Kind::Table)
    return emitLookup(builder, formula, index, type);
  Value offset;
  if (formula.kind == Formula::Kind::Linear) {
    offset = builder.binary(Op::Mul, builder.resize(index, type), fn.constInt(type, formula.step));
  } else {
    Type word = Type::integer(formula.packed.getBitWidth());
    Value shift = builder.binary(Op::Shl, builder.resize(index, word), llvm::Log2_32(formula.fieldWidth));
    Value field = builder.binary(Op::LShr, fn.constInt(word, formula.packed), shift);
    if (formula.fieldWidth < type.width())
      field = builder.binary(Op::And, field, llvm::maskTrailingOnes<uint64_t>(formula.fieldWidth));
    offset = builder.resize(field, type);
  }
  return builder.binary(Op::Add, offset, fn.constInt(type, formula.base));
}

} // namespace

bool CfgSimplifier::switchToSelects(Block b) {
  if (fn.outgoing(b).size() > MaxSelects + 2 || !options.speculate || hasWeights(fn, b))
    return false;
  Block join = commonTargetOfCases(fn, b);
  SmallVector<Edge, 4> cases(fn.outgoing(b).drop_front());
  if (!join || cases.empty())
    return false;
  Edge otherwise = isDeadEnd(fn, fn.successor(b, 0)) ? cases.pop_back_val() : fn.outgoing(b)[0];
  if (fn.target(otherwise) != join || cases.size() > MaxSelects)
    return false;
  unsigned selects = 0;
  for (Value phi : fn.phis(join))
    for (Edge e : cases)
      if (fn.incomingValue(phi, e) != fn.incomingValue(phi, otherwise) && ++selects > MaxSelects)
        return false;

  Value terminator = fn.terminator(b);
  Builder builder(fn, terminator);
  for (Value phi : fn.phis(join)) {
    Value fallback = fn.incomingValue(phi, otherwise), result = fallback;
    for (Edge e : cases) {
      if (fn.incomingValue(phi, e) == fallback)
        continue;
      Value matches = builder.icmp(IntPredicate::Eq, fn.operand(terminator, 0),
                                   fn.operand(terminator, fn.outgoingIndex(e)));
      result = builder.select(matches, fn.incomingValue(phi, e), result);
    }
    fn.setIncomingValue(phi, otherwise, result);
  }
  jumpAlong(otherwise);
  return applied("simplifycfg.switches-made-selects");
}

/// The switch becomes a range check, and a block that computes the values.
bool CfgSimplifier::switchToArithmetic(Block b) {
  Block join = commonTargetOfCases(fn, b);
  Value terminator = fn.terminator(b), subject = fn.operand(terminator, 0);
  size_t caseCount = fn.outgoing(b).size() - 1;
  if (!join || caseCount <= MaxSelects || caseCount > MaxSpan)
    return false;
  APInt lowest = fn.bits(fn.operand(terminator, 1)), highest = lowest;
  for (Value constant : fn.operands(terminator).drop_front()) {
    lowest = llvm::APIntOps::smin(lowest, fn.bits(constant));
    highest = llvm::APIntOps::smax(highest, fn.bits(constant));
  }
  Edge otherwise = fn.outgoing(b)[0];
  bool hasDefault = !isDeadEnd(fn, fn.target(otherwise));
  uint64_t span = (highest - lowest).getLimitedValue(MaxSpan) + 1;
  bool fillsHoles = span != caseCount && hasDefault;
  bool mayUseMemory = options.switchTables && span <= MaxEntriesPerCase * caseCount && !fn.module().isGpu() &&
                      !fn.has(Attr::NoJumpTables);
  // Where the default is not just another entry, a bit mask tells the holes from the cases.
  bool testsHoles = fillsHoles && fn.target(otherwise) != join;
  if (span > MaxSpan || (testsHoles && (!mayUseMemory || span > 64 || caseCount == MaxSelects + 1)))
    return false;

  SmallVector<Formula, MaxPhis> formulas;
  unsigned computed = 0;
  for (Value phi : fn.phis(join)) {
    SmallVector<Value, 64> table(span,
                                 fillsHoles && !testsHoles ? fn.incomingValue(phi, otherwise) : Value());
    for (unsigned index = 1; index <= caseCount; ++index)
      table[(fn.bits(fn.operand(terminator, index)) - lowest).getZExtValue()] =
          fn.incomingValue(phi, fn.outgoing(b)[index]);
    std::optional<Formula> formula = findFormula(fn, table);
    if (!formula && mayUseMemory)
      formula = findTable(fn, table);
    if (!formula || (formula->kind != Formula::Kind::Constant && ++computed > MaxPhis))
      return false;
    formulas.push_back(std::move(*formula));
  }

  Builder builder(fn, terminator);
  Type type = fn.type(subject);
  Value index = builder.binary(Op::Add, subject, fn.constInt(type, -lowest));
  Value inRange = hasDefault ? builder.icmp(IntPredicate::Ule, index, fn.constInt(type, highest - lowest))
                             : fn.constBool(true);
  if (testsHoles)
    inRange = builder.select(inRange, emitCaseTest(builder, terminator, index, lowest), fn.constBool(false));
  Block computing = splitIncoming(fn, join, fn.outgoing(b).drop_front());
  builder.before = fn.terminator(computing);
  const Formula *formula = formulas.begin();
  for (Value phi : fn.phis(join))
    fn.setIncomingValue(phi, fn.outgoing(computing)[0], emit(builder, *formula++, index, fn.type(phi)));
  for (Value unused : fn.phis(computing))
    fn.erase(unused);
  becomeBranch(b, inRange, fn.outgoing(b)[1], otherwise);
  return applied("simplifycfg.switches-made-arithmetic");
}

} // namespace hone
