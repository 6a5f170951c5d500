#include "expressions.h"

#include "evaluator.h"
#include "simplify/term.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/Twine.h"

namespace hone::test {

namespace {

/// Arguments beyond this many bits in all become constants, which keeps the inputs few.
constexpr unsigned MaxInputBits = 13;
constexpr unsigned ArgumentsPerType = 3;

StringRef expandClass(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("bin",
            "add|sub|mul|and|or|xor|shl|lshr|ashr|add|sub|and|or|udiv|sdiv|urem|srem|smin|smax|umin|umax|"
            "uadd.sat|usub.sat|sadd.sat|ssub.sat")
      .Case("bit", "and|or|xor")
      .Case("shift", "shl|lshr|ashr")
      .Case("div", "udiv|sdiv|urem|srem")
      .Case("minmax", "smin|smax|umin|umax")
      .Case("ext", "zext|sext")
      .Case("icmp", "eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle")
      .Case("check", "sadd.with.overflow|uadd.with.overflow|ssub.with.overflow|usub.with.overflow|"
                     "smul.with.overflow|umul.with.overflow")
      .Default(name);
}

Operation operationNamed(StringRef name, Type type) {
  if (name == "value" || name == "flag")
    return Operation::onMember(Op::ExtractValue, type, name == "flag");
  for (unsigned p : {1, 2, 3, 4, 5, 6, 10, 11, 12, 13})
    if (spelling(IntPredicate(p)) == name)
      return Operation::icmp(IntPredicate(p), type);
  for (unsigned op = 0; op < OpCount; ++op)
    if (spelling(Op(op)) == name)
      return Operation::of(Op(op), type);
  llvm::report_fatal_error("no opcode is called " + name);
}

/// The words and parenthesized groups inside the outer parentheses.
SmallVector<StringRef> partsOf(StringRef text) {
  SmallVector<StringRef> parts;
  size_t start = 1;
  int depth = 0;
  for (size_t at = 1; at < text.size(); ++at) {
    depth += (text[at] == '(') - (text[at] == ')');
    if ((depth == 0 && text[at] == ' ') || depth < 0) {
      parts.push_back(text.slice(start, at));
      start = at + 1;
    }
  }
  return parts;
}

/// The outermost opcode of a shape; the first if there is a choice.
Op leadingOp(StringRef text) {
  return text.starts_with("(")
             ? operationNamed(expandClass(partsOf(text)[0].split('|').first).split('|').first, {}).op
             : Op::None;
}

} // namespace

Expressions::Expressions(unsigned seed, Style style) : random(seed), style(style) {
  isTame = chance(35);
  wide = Type::integer(chance(25) ? MaxEvaluatedWidth : 4);
  narrow = Type::integer(chance(40) ? 2 : 3);
  module.types.addPointerLayout({.width = wide.width(), .indexWidth = wide.width()});
  checkedType = module.types.add(Type::Kind::Struct,
                                 {.size = 2, .count = 2, .members = {{wide, 0}, {Type::boolean(), 1}}});
  module.globals.add({});
}

StringRef Expressions::choose(StringRef alternatives) {
  SmallVector<StringRef> names;
  alternatives.split(names, '|');
  StringRef name = names[random() % names.size()];
  return expandClass(name) == name ? name : choose(expandClass(name));
}

std::string Expressions::anyExpression(Type type) {
  if (!type.isInteger() || freeParts++ > 4)
    return choose("x|y|A|B").str();
  return choose(type.isBoolean()
                    ? "x|(icmp ? ?)|(icmp x A)|(bit ? ?)|(trunc ?)|(select ? ? 0)|(select ? 1 ?)|(xor ? -1)"
                    : "x|x|y|A|B|(bin ? ?)|(bin ? C)|(bin x A)|(select ? ? ?)|(ext ?)|(trunc ?)|(abs ? A)|"
                      "(ctlz ? A)|(cttz ? A)|(ctpop ?)|(xor ? -1)|(sub 0 ?)")
      .str();
}

Value Expressions::leaf(StringRef name, Type type) {
  if (chance(1))
    return chance(50) ? fn->undef(type) : fn->poison(type);
  unsigned width = module.types.bitSize(type);
  if (name >= "x" && inputBits + width <= MaxInputBits) {
    inputBits += width;
    unsigned group = type.isPointer() ? 3 : type == wide ? 0 : type == narrow ? 1 : 2;
    return fn->argument(group * ArgumentsPerType + (name[0] - 'x'));
  }
  int64_t number = width;
  if (name != "W" && name.getAsInteger(10, number)) {
    // Rules turn on powers of two, and on constants that are nearly equal or opposite.
    int64_t earlier = constants.empty() ? 1 : constants[random() % constants.size()];
    int64_t power = int64_t{1} << random() % width, any = random() % 32, small = random() % width;
    std::array choices = {any,    any,     small,       small,       power,   power - 1,
                          -power, earlier, earlier + 1, earlier - 1, -earlier};
    constants.push_back(number = isTame ? std::array{2, 2, 3, 3, 6, 6, 1, 4}[random() % 8]
                                        : choices[random() % choices.size()]);
  }
  return type.isPointer() ? fn->constAddress(type, number) : fn->constInt(type, number);
}

Flags Expressions::flagsFor(Op op) {
  Flags flags;
  auto maybe = [&](bool applies, Flags some) {
    flags |= applies && chance(isTame ? 80 : 35) ? some : Flags();
  };
  bool wraps =
      op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Shl || op == Op::Trunc || op == Op::PtrAdd;
  maybe(wraps, Flag::NoUnsignedWrap);
  maybe(wraps, Flag::NoSignedWrap);
  maybe(op == Op::PtrAdd, InBoundsFlags);
  maybe(op == Op::UDiv || op == Op::SDiv || op == Op::LShr || op == Op::AShr, Flag::Exact);
  maybe(op == Op::Or && chance(50), Flag::Disjoint);
  maybe(op == Op::ZExt && chance(50), Flag::NonNegative);
  maybe(op == Op::ICmp && chance(25), Flag::SameSign);
  return flags;
}

/// `text` is the first operand. Void if the operation cannot have that result.
Type Expressions::operandType(Op op, unsigned index, StringRef text, Type result) {
  switch (op) {
  case Op::Select:
    return index == 0 ? Type::boolean() : result;
  case Op::Abs:
  case Op::Ctlz:
  case Op::Cttz:
    return index == 0 ? result : Type::boolean();
  case Op::ZExt:
  case Op::SExt:
    if (result.isBoolean())
      return {};
    return result == narrow || leadingOp(text) == Op::ICmp || chance(15) ? Type::boolean() : narrow;
  case Op::Trunc:
    return result == wide ? Type() : result == narrow || chance(50) ? wide : narrow;
  case Op::ICmp:
    if (leadingOp(text) == Op::PtrAdd || leadingOp(text) == Op::IntToPtr)
      return Type::pointer();
    return leadingOp(text) == Op::Trunc ? narrow : chance(4) ? Type::boolean() : wide;
  case Op::PtrAdd:
    return index == 0 ? result : wide;
  case Op::PtrToInt:
    return Type::pointer();
  case Op::ExtractValue:
    return checkedType;
  case Op::SCmp:
  case Op::UCmp:
    return result.isBoolean() ? Type() : wide;
  default:
    return result.isInteger() ? result : wide;
  }
}

Value Expressions::instruction(StringRef head, ArrayRef<StringRef> parts, Type type) {
  Operation operation = operationNamed(choose(head), type);
  Op op = operation.op;
  if (isBinary(op) && chance(4))
    op = operation.op = operationNamed(choose("bin"), type).op;
  if (op == Op::ICmp && chance(10))
    operation = operationNamed(choose("icmp"), type);
  if (op == Op::PtrAdd)
    operation.payload = std::array{1, 1, 1, 2, 2, 3, 4}[random() % 7];
  operation.flags = flagsFor(op);
  Type first = operandType(op, 0, parts[0], type);
  Type needed = op == Op::ExtractValue ? module.types.member(checkedType, operation.member()).type
                : op == Op::ICmp       ? Type::boolean()
                : op == Op::PtrAdd || op == Op::IntToPtr ? Type::pointer()
                                                         : type;
  if (first.isVoid() || type != needed)
    return parse("x", type);
  SmallVector<Value, 3> operands;
  for (auto [index, part] : llvm::enumerate(parts))
    operands.push_back(
        parse(part, index == 0 || op == Op::ICmp ? first : operandType(op, index, parts[0], type)));
  if ((op == Op::Abs || op == Op::Ctlz || op == Op::Cttz) && !fn->is(operands[1], Op::Int))
    operands[1] = fn->constBool(false);
  size_t last = operands.size() - 1;
  if (last > 0 && fn->type(operands[last - 1]) == fn->type(operands[last]) &&
      chance(isCommutative(op) ? 30 : 8))
    std::swap(operands[last - 1], operands[last]);
  Value end = fn->terminator(fn->entry()), inst = fn->insert(operation, operands, end);
  if (type.isPrimitive() && chance(6))
    fn->insert(Operation::accessing(Op::Store, {}, {.isVolatile = true}), {fn->zero(Type::pointer()), inst},
               end);
  return inst;
}

Value Expressions::parse(StringRef text, Type type) {
  if (text == "?" || (text.size() == 1 && freeParts < 2 && chance(3)))
    return parse(anyExpression(type), type);
  auto key = std::pair(text.str(), type.raw());
  if (auto known = made.find(key); known != made.end() && !text.contains('?'))
    return known->second;
  SmallVector<StringRef> parts = text.starts_with("(") ? partsOf(text) : SmallVector<StringRef>();
  return made[key] =
             parts.empty() ? leaf(text, type) : instruction(parts[0], ArrayRef(parts).drop_front(), type);
}

Function &Expressions::make(StringRef shape) {
  Op op = leadingOp(shape);
  Type type = wide;
  if (op == Op::PtrAdd)
    type = Type::pointer();
  else if (shape.consume_front("i1 ") || op == Op::ICmp || shape.starts_with("(flag") || chance(3))
    type = Type::boolean();
  else if (op == Op::Trunc || chance(10))
    type = narrow;
  Signature signature = {type};
  for (Type group : {wide, narrow, Type::boolean(), Type::pointer()})
    signature.params.append(ArgumentsPerType, group);
  module.globals[GlobalId(1)].signature = module.signatures.add(signature);
  fn.emplace(module, GlobalId(1));
  made.clear();
  inputBits = freeParts = 0;
  fn->setTerminator(fn->entry(), Operation::of(Op::Return), parse(shape, type));
  return *fn;
}

} // namespace hone::test
