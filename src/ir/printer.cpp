#include "ir/printer.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace hone {

using std::to_string;

namespace {

template <typename Range, typename Spell> std::string joined(const Range &items, Spell spell) {
  return llvm::join(llvm::map_range(items, spell), ", ");
}

std::string spellFlags(Flags flags) {
  static constexpr StringRef Names[] = {"nuw",  "nsw",      "inbounds", "exact", "disjoint",
                                        "nneg", "samesign", "reassoc",  "nnan",  "ninf",
                                        "nsz",  "arcp",     "contract", "afn"};
  std::string text;
  for (auto [bit, name] : llvm::enumerate(Names))
    if (flags.has(static_cast<Flag>(bit)))
      text += " " + name.str();
  return text;
}

std::string spellDetails(const Function &fn, const Operation &operation) {
  if (hasTrait(operation.op, op_traits::Accesses)) {
    Access access = operation.access();
    return std::string(access.isVolatile ? ", volatile" : "") +
           (access.isAtomic() ? std::string(", ") + llvm::toIRString(access.atomicOrdering()) : "") +
           ", align " + to_string(access.align.value()) +
           (access.tbaa ? ", tbaa " + to_string(access.tbaa.index) : "");
  }
  switch (operation.op) {
  case Op::PtrAdd:
    return operation.scale() == 1 ? "" : " * " + to_string(operation.scale());
  case Op::ExtractValue:
  case Op::InsertValue:
    return ", member " + to_string(operation.member());
  case Op::Alloca:
    return " x " + toString(fn.types(), operation.allocation().contents) + ", align " +
           to_string(operation.allocation().align.value());
  default:
    return "";
  }
}

} // namespace

std::string toString(const TypeTable &types, Type type) {
  if (type.isVector())
    return "<" + to_string(type.lanes()) + " x " + toString(types, type.scalar()) + ">";
  switch (type.kind()) {
  case Type::Kind::Void:
    return "void";
  case Type::Kind::Integer:
    return "i" + to_string(type.width());
  case Type::Kind::Float: {
    static constexpr const char *Names[] = {"half",     "bfloat", "float",    "double",
                                            "x86_fp80", "fp128",  "ppc_fp128"};
    return Names[static_cast<unsigned>(type.floatFormat())];
  }
  case Type::Kind::Pointer:
    return type.addressSpace() == 0 ? "ptr" : "ptr addrspace(" + to_string(type.addressSpace()) + ")";
  case Type::Kind::Bytes:
    return "[" + to_string(type.payload()) + " x i8]";
  case Type::Kind::Struct:
    return "struct." + to_string(type.payload());
  case Type::Kind::Array:
    return "array." + to_string(type.payload());
  case Type::Kind::Opaque:
    break;
  }
  return "opaque." + to_string(type.payload());
}

std::string toString(const Function &fn, Value v) {
  Operation operation = fn.operation(v);
  switch (operation.op) {
  case Op::None:
    return v ? "<erased " + to_string(v.index) + ">" : "<unset>";
  case Op::Int:
    if (operation.type.width() == 1)
      return fn.isZero(v) ? "false" : "true";
    return llvm::toString(fn.bits(v), 10, /*Signed=*/true);
  case Op::Float: {
    SmallVector<char, 32> digits;
    llvm::APFloat(operation.type.floatSemantics(), fn.bits(v)).toString(digits);
    return {digits.begin(), digits.end()};
  }
  case Op::Address:
    return operation.payload == 0 ? "null" : "address(" + to_string(operation.payload) + ")";
  case Op::Global: {
    auto [global, offset] = operation.globalAddress();
    return "@" + fn.module().globals[global].name.str() + (offset > 0 ? "+" : "") +
           (offset ? to_string(offset) : "");
  }
  case Op::Aggregate:
  case Op::Table:
    return (operation.op == Op::Table ? "&{" : "{") +
           joined(fn.operands(v), [&](Value member) { return toString(fn, member); }) + "}";
  case Op::Carried:
    return "carried." + to_string(operation.payload);
  default:
    if (isConstant(operation.op))
      return spelling(operation.op).str();
    return "%" + (fn.name(v) ? fn.module().names[fn.name(v)].str() + "." : "") + to_string(v.index);
  }
}

std::string toString(const Function &fn, Block b) {
  return (fn.name(b) ? fn.module().names[fn.name(b)].str() + "." : "b") + to_string(b.index);
}

std::string describe(const Function &fn, Value inst) {
  Operation operation = fn.operation(inst);
  auto spell = [&](Value v) { return toString(fn, v); };
  std::string text = operation.type.isVoid() ? "" : spell(inst) + " = ";
  text += spelling(operation.op).str() + spellFlags(operation.flags);
  if (operation.op == Op::ICmp || operation.op == Op::FCmp)
    text += " " + (operation.op == Op::ICmp ? spelling(operation.intPredicate())
                                            : spelling(operation.floatPredicate()))
                      .str();
  else if (!operation.type.isVoid())
    text += " " + toString(fn.types(), operation.type);

  if (operation.op == Op::Phi) {
    text += " " + joined(llvm::zip(fn.operands(inst), fn.incoming(fn.block(inst))), [&](auto arrival) {
              return "[" + spell(std::get<0>(arrival)) + ", " +
                     toString(fn, fn.source(std::get<1>(arrival))) + "]";
            });
  } else if (isCall(operation.op)) {
    text += " " + spell(fn.calledValue(inst)) + "(" + joined(fn.operands(inst).drop_back(), spell) + ")";
  } else if (fn.operandCount(inst) != 0) {
    text += " " + joined(fn.operands(inst), spell);
  }
  text += spellDetails(fn, operation);
  if (isTerminator(operation.op) && !fn.outgoing(fn.block(inst)).empty())
    text += " -> " + joined(fn.outgoing(fn.block(inst)), [&](Edge e) { return toString(fn, fn.target(e)); });
  return text;
}

void print(const Function &fn, llvm::raw_ostream &out, llvm::function_ref<void(Block, Value)> annotate) {
  out << "function @" << fn.global().name << "("
      << joined(llvm::seq(fn.argumentCount()),
                [&](unsigned position) {
                  Value argument = fn.argument(position);
                  return toString(fn.types(), fn.type(argument)) + " " + toString(fn, argument);
                })
      << ") {\n";
  for (Block b : fn.blocks()) {
    out << toString(fn, b) << ":\n";
    annotate(b, {});
    for (auto list : {fn.phis(b), fn.body(b)}) {
      for (Value inst : list) {
        annotate(b, inst);
        out << "  " << describe(fn, inst) << "\n";
      }
    }
  }
  out << "}\n";
}

void print(const Function &fn, llvm::raw_ostream &out) {
  print(fn, out, [](Block, Value) {});
}

} // namespace hone
