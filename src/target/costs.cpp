#include "target/costs.h"

#include "llvm/ADT/StringExtras.h"

namespace hone {

namespace {

/// Most of Intel's processors lower their clock for 512-bit instructions.
bool likesFullWidth(StringRef tune) {
  return tune.empty() || tune == "generic" || tune == "x86-64" || tune.starts_with("znver") ||
         tune.starts_with("kn");
}

/// The cost for one register of lanes of 8, 16, 32 and 64 bits.
using ByWidth = std::array<uint8_t, 4>;
/// The same for SSE2, SSE4, AVX2, AVX-512 and NEON. 0 stands for "one lane at a time".
using Row = std::array<ByWidth, 5>;

// clang-format off
constexpr Row Simple        = {{{1, 1, 1, 1},     {1, 1, 1, 1},    {1, 1, 1, 1},    {1, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row Multiply      = {{{7, 1, 6, 8},     {5, 1, 2, 8},    {5, 1, 2, 8},    {5, 1, 2, 3},  {1, 1, 1, 0}}};
constexpr Row MultiplyHigh  = {{{7, 1, 7, 0},     {6, 1, 6, 0},    {6, 1, 5, 0},    {6, 1, 4, 0},  {3, 3, 3, 0}}};
constexpr Row Shift         = {{{2, 1, 1, 1},     {2, 1, 1, 1},    {2, 1, 1, 1},    {2, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row SignedShift   = {{{4, 1, 1, 4},     {4, 1, 1, 3},    {4, 1, 1, 3},    {3, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row VaryingShift  = {{{24, 24, 14, 5},  {12, 12, 10, 5}, {10, 7, 1, 2},   {8, 1, 1, 1},  {2, 2, 2, 2}}};
constexpr Row Compare       = {{{1, 1, 1, 6},     {1, 1, 1, 2},    {1, 1, 1, 2},    {1, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row Choose        = {{{3, 3, 3, 3},     {1, 1, 1, 1},    {1, 1, 1, 1},    {1, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row Extreme       = {{{2, 2, 4, 10},    {1, 1, 1, 4},    {1, 1, 1, 3},    {1, 1, 1, 1},  {1, 1, 1, 2}}};
constexpr Row Absolute      = {{{2, 2, 3, 4},     {1, 1, 1, 3},    {1, 1, 1, 2},    {1, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row Saturate      = {{{1, 1, 7, 14},    {1, 1, 4, 8},    {1, 1, 4, 6},    {1, 1, 3, 3},  {1, 1, 1, 1}}};
constexpr Row SwapBytes     = {{{1, 3, 7, 7},     {1, 1, 1, 1},    {1, 1, 1, 1},    {1, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row CountOnes     = {{{10, 13, 15, 12}, {6, 9, 11, 7},   {6, 9, 11, 7},   {4, 5, 5, 4},  {1, 2, 3, 4}}};
constexpr Row CountZeros    = {{{17, 22, 26, 25}, {9, 14, 18, 23}, {9, 14, 18, 23}, {9, 8, 3, 3},  {2, 3, 3, 0}}};
constexpr Row FloatDivide   = {{{0, 0, 5, 5},     {0, 0, 5, 5},    {0, 0, 6, 8},    {0, 0, 8, 12}, {0, 0, 7, 7}}};
constexpr Row FloatExtreme  = {{{0, 0, 5, 5},     {0, 0, 3, 3},    {0, 0, 3, 3},    {0, 0, 3, 3},  {0, 0, 1, 1}}};
constexpr Row Round         = {{{0, 0, 0, 0},     {0, 0, 1, 1},    {0, 0, 1, 1},    {0, 0, 1, 1},  {0, 0, 1, 1}}};
constexpr Row RoundAway     = {{{0, 0, 0, 0},     {0, 0, 4, 4},    {0, 0, 4, 4},    {0, 0, 3, 3},  {0, 0, 1, 1}}};
constexpr Row SignedExtreme = {{{0, 0, 12, 12},   {0, 0, 5, 5},    {0, 0, 5, 5},    {0, 0, 5, 5},  {0, 0, 1, 1}}};
constexpr Row Fused         = {{{0, 0, 0, 0},     {0, 0, 0, 0},    {0, 0, 1, 1},    {0, 0, 1, 1},  {0, 0, 1, 1}}};
constexpr Row MaybeFused    = {{{0, 0, 2, 2},     {0, 0, 2, 2},    {0, 0, 1, 1},    {0, 0, 1, 1},  {0, 0, 1, 1}}};
constexpr Row SignedConvert = {{{0, 0, 1, 0},     {0, 0, 1, 0},    {0, 0, 1, 0},    {0, 0, 1, 1},  {0, 0, 1, 1}}};
constexpr Row OtherConvert  = {{{0, 0, 7, 0},     {0, 0, 6, 0},    {0, 0, 6, 0},    {0, 0, 1, 1},  {0, 0, 1, 1}}};
constexpr Row Permute       = {{{8, 3, 1, 1},     {1, 1, 1, 1},    {2, 2, 1, 1},    {2, 1, 1, 1},  {1, 1, 1, 1}}};
constexpr Row Never = {};
// clang-format on

constexpr unsigned CallCost = 12, DivisionCost = 6;

unsigned lookUp(const Row &row, VectorIsa isa, unsigned laneBits) {
  unsigned column = llvm::Log2_32_Ceil(std::clamp(laneBits, 8U, 64U)) - 3;
  return row[static_cast<unsigned>(isa) - 1][column];
}

const Row &rowOf(Op op, OperandKind second) {
  switch (op) {
  case Op::Mul:
    return second == OperandKind::PowerOfTwo ? Shift : Multiply;
  case Op::Shl:
  case Op::LShr:
    return second == OperandKind::Varying ? VaryingShift : Shift;
  case Op::AShr:
    return second == OperandKind::Varying ? VaryingShift : SignedShift;
  case Op::ICmp:
    return Compare;
  case Op::Select:
    return Choose;
  case Op::SMin:
  case Op::SMax:
  case Op::UMin:
  case Op::UMax:
    return Extreme;
  case Op::Abs:
    return Absolute;
  case Op::SAddSat:
  case Op::UAddSat:
  case Op::SSubSat:
  case Op::USubSat:
    return Saturate;
  case Op::BSwap:
    return SwapBytes;
  case Op::CtPop:
  case Op::BitReverse:
    return CountOnes;
  case Op::Ctlz:
  case Op::Cttz:
    return CountZeros;
  case Op::FDiv:
  case Op::Sqrt:
    return FloatDivide;
  case Op::MinNum:
  case Op::MaxNum:
    return FloatExtreme;
  case Op::Floor:
  case Op::Ceil:
  case Op::FTrunc:
  case Op::RoundEven:
  case Op::Rint:
  case Op::NearbyInt:
    return Round;
  case Op::Round:
    return RoundAway;
  case Op::Minimum:
  case Op::Maximum:
  case Op::MinimumNum:
  case Op::MaximumNum:
    return SignedExtreme;
  case Op::Fma:
    return Fused;
  case Op::FMulAdd:
    return MaybeFused;
  case Op::FRem:
    return Never;
  default:
    return Simple;
  }
}

unsigned scalarCost(Op op, OperandKind second, VectorIsa isa) {
  if (isDivision(op))
    return second == OperandKind::PowerOfTwo ? 3 : second == OperandKind::Constant ? 4 : DivisionCost;
  const Row &row = rowOf(op, second);
  if (&row == &Extreme || &row == &Absolute || &row == &CountZeros)
    return 2;
  if (&row == &Saturate)
    return 3;
  if (&row == &CountOnes)
    return isa == VectorIsa::Sse2 || op == Op::BitReverse ? CallCost : 1;
  if (&row == &FloatDivide)
    return lookUp(row, VectorIsa::Sse2, 32);
  bool isOnFloats = lookUp(row, isa, 8) == 0;
  if (!isOnFloats)
    return 1;
  unsigned inVectorUnit = lookUp(row, isa, 32);
  return inVectorUnit != 0 ? inVectorUnit : CallCost;
}

} // namespace

VectorUnit vectorUnitOf(const llvm::Triple &triple, const Subtarget &subtarget, StringRef features,
                        StringRef tune, StringRef preferredWidth) {
  auto has = [&](StringRef feature) { return llvm::binary_search(subtarget.features, feature); };
  auto lists = [&](StringRef item) { return llvm::is_contained(llvm::split(features, ','), item); };
  // The 64-bit architectures have a vector unit unless it is turned off.
  if (triple.isAArch64())
    return lists("-neon") || lists("-fp-armv8") ? VectorUnit{} : VectorUnit{VectorIsa::Neon, 128};
  bool hasSse2 = has("sse2") || (triple.isArch64Bit() && !lists("-sse") && !lists("-sse2"));
  if (!triple.isX86() || !hasSse2 || has("soft-float"))
    return {};
  VectorUnit unit = {has("sse4.1") ? VectorIsa::Sse4 : VectorIsa::Sse2, 128};
  if (has("avx512vl") && has("avx512bw") && has("avx512dq"))
    unit = {VectorIsa::Avx512, 512};
  else if (has("avx2"))
    unit = {VectorIsa::Avx2, 256};
  unsigned preferred = 0;
  if (preferredWidth.getAsInteger(10, preferred))
    preferred = likesFullWidth(tune.empty() ? subtarget.cpu : tune) && !has("prefer-256-bit") ? 512 : 256;
  unit.bits = std::clamp<unsigned>(llvm::bit_floor(preferred), 128, unit.bits);
  return unit;
}

OperandKind kindOfConstant(const Function &fn, Value v) {
  if (!fn.is(v, Op::Int))
    return OperandKind::Varying;
  return fn.bits(v).isPowerOf2() ? OperandKind::PowerOfTwo : OperandKind::Constant;
}

Costs::Costs(const Function &fn) : fn(fn) {
  const Subtarget &subtarget = fn.module().subtargets[fn.global().subtarget];
  unit = subtarget.vectorUnit;
  isAllowed = !fn.module().isGpu() && !subtarget.noImplicitFloat && !fn.has(Attr::StrictFP);
  isFavoured = isAllowed && unit.isa != VectorIsa::None && !fn.has(Attr::OptSize) && !fn.has(Attr::MinSize);
  // What is vectorized on request for another target is priced as for the plainest one.
  if (unit.isa == VectorIsa::None)
    unit = {VectorIsa::Sse2, 128};
}

/// A mask is held in lanes as wide as those that were compared, unless there are mask registers.
unsigned Costs::laneBits(Type type) const {
  if (type.scalar().isBoolean())
    return unit.isa == VectorIsa::Avx512 ? 8 : 16;
  return fn.types().bitSize(type.scalar());
}

unsigned Costs::registersFor(Type vector) const {
  return llvm::divideCeil(laneBits(vector) * vector.lanes(), registerBits());
}

bool Costs::canMask(Type element) const {
  return unit.isa == VectorIsa::Avx512 || (unit.isa == VectorIsa::Avx2 && laneBits(element) >= 32);
}

unsigned Costs::ofScalar(Value inst) const {
  Op op = fn.op(inst);
  switch (op) {
  case Op::Phi:
  case Op::Trunc:
  case Op::PtrToInt:
  case Op::IntToPtr:
  case Op::Freeze:
  case Op::PtrAdd:
  case Op::Jump:
  case Op::Assume:
  case Op::ScopeDecl:
    return 0;
  case Op::ZExt:
  case Op::SExt:
    return fn.is(fn.operand(inst, 0), Op::Load) ? 0 : 1;
  default:
    return scalarCost(
        op, fn.operandCount(inst) == 2 ? kindOfConstant(fn, fn.operand(inst, 1)) : OperandKind(), unit.isa);
  }
}

unsigned Costs::divide(Op op, Type vector, OperandKind divisor) const {
  bool isSigned = op == Op::SDiv || op == Op::SRem, isRemainder = op == Op::URem || op == Op::SRem;
  unsigned registers = registersFor(vector),
           shift = lanewise(isSigned ? Op::AShr : Op::LShr, vector, divisor);
  if (divisor == OperandKind::PowerOfTwo)
    return isSigned ? 2 * shift + 2 * registers : shift;
  unsigned high = divisor == OperandKind::Constant ? lookUp(MultiplyHigh, unit.isa, laneBits(vector)) : 0;
  if (high == 0)
    return vector.lanes() * scalarCost(op, divisor, unit.isa) + 2 * eachLane(vector);
  bool lacksSignedProduct = isSigned && unit.isa == VectorIsa::Sse2 && laneBits(vector) == 32;
  return registers * (high + (isSigned ? 2 : 0) + (lacksSignedProduct ? 5 : 0)) + shift +
         (isRemainder ? lanewise(Op::Mul, vector) + registers : 0);
}

unsigned Costs::lanewise(Op op, Type vector, OperandKind second) const {
  unsigned registers = registersFor(vector);
  if (isDivision(op))
    return divide(op, vector, second);
  if (op == Op::Freeze)
    return 0;
  if (op == Op::Select && vector.scalar().isBoolean())
    return registers;
  if (op == Op::FShl || op == Op::FShr)
    return unit.isa == VectorIsa::Avx512 && laneBits(vector) >= 32
               ? registers
               : 2 * lanewise(Op::Shl, vector, second) + registers;
  unsigned each = lookUp(rowOf(op, second), unit.isa, laneBits(vector));
  return each != 0 ? each * registers
                   : vector.lanes() * scalarCost(op, second, unit.isa) + 2 * eachLane(vector);
}

unsigned Costs::resize(Op op, Type from, Type to) const {
  if (from.scalar().isBoolean() || to.scalar().isBoolean())
    return registersFor(from) + registersFor(to);
  unsigned narrow = std::min(laneBits(from), laneBits(to)), wide = std::max(laneBits(from), laneBits(to));
  if (narrow == wide)
    return 0;
  unsigned registers = std::max(registersFor(from), registersFor(to));
  if (op != Op::Trunc && unit.isa != VectorIsa::Sse2 && unit.isa != VectorIsa::Neon)
    return registers + registers / 2;
  // Each step halves or doubles the lanes.
  unsigned total = 0;
  for (unsigned bits = wide; bits > narrow; bits /= 2)
    total += registersFor(from.withScalar(Type::integer(bits)));
  return total + (op == Op::SExt && unit.isa == VectorIsa::Sse2 ? registers : 0);
}

unsigned Costs::cast(Op op, Type from, Type to) const {
  switch (op) {
  case Op::Trunc:
  case Op::ZExt:
  case Op::SExt:
    return resize(op, from, to);
  case Op::FPTrunc:
  case Op::FPExt:
    return registersFor(from) + registersFor(to) - 1;
  case Op::SIToFP:
  case Op::UIToFP:
  case Op::FPToSI:
  case Op::FPToUI: {
    // Narrow integers go by way of signed 32-bit ones.
    bool toFloat = to.isFloatOrVector();
    Type integer = toFloat ? from : to,
         carrier = integer.withScalar(Type::integer(std::max(laneBits(integer), 32U)));
    bool isSigned = op == Op::SIToFP || op == Op::FPToSI || carrier != integer;
    unsigned each = lookUp(isSigned ? SignedConvert : OtherConvert, unit.isa, laneBits(carrier));
    if (each == 0)
      return from.lanes() + 2 * eachLane(from);
    return each * std::max(registersFor(carrier), registersFor(toFloat ? to : from)) +
           (toFloat ? resize(op == Op::SIToFP ? Op::SExt : Op::ZExt, integer, carrier)
                    : resize(Op::Trunc, carrier, integer));
  }
  default:
    return resize(laneBits(to) < laneBits(from) ? Op::Trunc : Op::ZExt, from, to);
  }
}

unsigned Costs::wideningMultiply(Type product) const { return 2 * registersFor(product); }

unsigned Costs::access(Type vector) const {
  return laneBits(vector) * vector.lanes() < 32 ? 2 : registersFor(vector);
}

unsigned Costs::maskedAccess(Type vector, bool isStore) const {
  return registersFor(vector) * (unit.isa == VectorIsa::Avx512 ? 1 : isStore ? 8 : 2);
}

unsigned Costs::interleave(Type vector, unsigned factor, bool isStore) const {
  unsigned registers = registersFor(vector);
  if (unit.isa == VectorIsa::Neon)
    return factor <= 4 ? registers : eachLane(vector);
  unsigned acrossHalves = unit.isa == VectorIsa::Avx2 ? 2 : 1;
  // Unpacking merges two vectors in one step, and packing splits them in a few.
  if (isStore && llvm::isPowerOf2_32(factor))
    return registers * llvm::Log2_32(factor) * acrossHalves;
  if (laneBits(vector) >= 32)
    return registers * (factor - 1) * acrossHalves;
  bool canPermute = unit.isa != VectorIsa::Sse2;
  return canPermute || llvm::isPowerOf2_32(factor) ? registers * (2 * factor - 1) * acrossHalves
                                                   : eachLane(vector);
}

unsigned Costs::shuffle(Type vector) const {
  return registersFor(vector) * lookUp(Permute, unit.isa, laneBits(vector));
}

unsigned Costs::eachLane(Type vector) const {
  // The first lane of a vector of floats is the scalar register.
  if (vector.isFloatOrVector())
    return vector.lanes() - registersFor(vector);
  return vector.lanes() * (unit.isa == VectorIsa::Sse2 && laneBits(vector) != 16 ? 2 : 1);
}

unsigned Costs::reduce(Op op, Type vector) const {
  unsigned registers = registersFor(vector);
  Type piece = Type::vector(vector.scalar(), std::max(vector.lanes() / registers, 1U));
  unsigned halvings = llvm::Log2_32(piece.lanes());
  return (registers - 1 + halvings) * lanewise(op, piece) + halvings + 1;
}

} // namespace hone
