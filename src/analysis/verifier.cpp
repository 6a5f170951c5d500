#include "analysis/verifier.h"

#include "analysis/dominators.h"
#include "ir/printer.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

class Verifier {
public:
  explicit Verifier(const Function &fn) : fn(fn) {}

  std::string run(Context &context) {
    for (Block b : IdRange<Block>{fn.blockLimit()})
      if (StringRef fault = fn.isLive(b) ? checkBlock(b) : ""; !fault.empty())
        return "block " + toString(fn, b) + " " + fault.str();
    tree = &dominators(fn, context);
    for (Block b : fn.blocks())
      for (auto list : {fn.phis(b), fn.body(b)})
        for (Value inst : list)
          if (StringRef fault = checkInstruction(inst, b); !fault.empty())
            return "'" + describe(fn, inst) + "' in " + toString(fn, b) + " " + fault.str();
    for (Value v : IdRange<Value>{fn.valueLimit()})
      if (!fn.isConstant(v) && !usesAreListed(v))
        return "the use list of " + toString(fn, v) + " is wrong";
    return "";
  }

private:
  StringRef checkBlock(Block b) const {
    if (!fn.isReachable(b))
      return "is unreachable";
    if (!isTerminator(fn.op(fn.terminator(b))))
      return "has no terminator";
    for (auto [index, e] : llvm::enumerate(fn.outgoing(b)))
      if (fn.source(e) != b || fn.outgoingIndex(e) != index ||
          fn.incoming(fn.target(e))[fn.incomingIndex(e)] != e)
        return "has a broken outgoing edge";
    for (auto [index, e] : llvm::enumerate(fn.incoming(b))) {
      if (fn.target(e) != b || fn.incomingIndex(e) != index || !fn.isLive(fn.source(e)))
        return "has a broken incoming edge";
      bool unwinds = fn.is(fn.terminator(fn.source(e)), Op::Invoke) && fn.outgoingIndex(e) == 1;
      if (unwinds != fn.isLandingPad(b))
        return "must be a landing pad if, and only if, it is reached by unwinding";
    }
    return "";
  }

  StringRef checkInstruction(Value inst, Block b) {
    if (fn.block(inst) != b || (fn.next(inst) && fn.previous(fn.next(inst)) != inst))
      return "is linked wrongly";
    if (isTerminator(fn.op(inst)) != (inst == fn.terminator(b)))
      return "is a terminator in the middle of a block";
    if (fn.is(inst, Op::LandingPad) && (inst != fn.first(b) || !fn.global().personality))
      return "does not lead its block, or lacks a personality";
    if (fn.is(inst, Op::Phi) && fn.operandCount(inst) != fn.incoming(b).size())
      return "does not have one operand for each edge";
    for (auto [index, operand] : llvm::enumerate(fn.operands(inst))) {
      if (fn.is(operand, Op::None))
        return "has an unset or erased operand";
      if (!tree->isAvailableFor(operand, {inst, static_cast<unsigned>(index)}))
        return "has an operand that does not dominate it";
      ++useCounts[operand];
    }
    if (isTerminator(fn.op(inst)) && !hasRightEdges(inst))
      return "has the wrong number of edges, or a case twice";
    return isWellTyped(inst) ? "" : "is ill-typed";
  }

  bool usesAreListed(Value v) const {
    unsigned listed = 0;
    for (Use use : fn.uses(v))
      if (++listed > fn.useCount(v) || fn.operand(use.user, use.index) != v)
        return false;
    return listed == useCounts.get(v) && listed == fn.useCount(v);
  }

  bool hasRightEdges(Value terminator) const {
    size_t edges = fn.outgoing(fn.block(terminator)).size();
    switch (fn.op(terminator)) {
    case Op::Jump:
      return edges == 1;
    case Op::Branch:
    case Op::Invoke:
      return edges == 2;
    case Op::Switch: {
      ArrayRef<Value> cases = fn.operands(terminator).drop_front();
      return edges == cases.size() + 1 &&
             llvm::DenseSet<Value>(cases.begin(), cases.end()).size() == cases.size();
    }
    case Op::CallBr:
      return edges >= 1;
    case Op::IndirectBr:
      return true;
    default:
      return edges == 0;
    }
  }

  bool isWellTypedCall(Value call) const {
    const Signature &signature = fn.module().signatures[fn.callSite(call).signature];
    ArrayRef<Value> arguments = fn.callArguments(call);
    size_t fixed = signature.params.size();
    if (signature.isVarArg ? arguments.size() < fixed : arguments.size() != fixed)
      return false;
    for (auto [argument, param] : llvm::zip(arguments, signature.params))
      if (fn.type(argument) != param)
        return false;
    return fn.type(call) == (fn.is(call, Op::TailCall) ? Type() : signature.result);
  }

  bool isWellTypedCast(Op op, Type from, Type to) const {
    if (op == Op::BitCast)
      return from.isPointerOrVector() == to.isPointerOrVector() && from.isPrimitive() && to.isPrimitive() &&
             fn.types().bitSize(from) == fn.types().bitSize(to);
    if (from.lanes() != to.lanes())
      return false;
    switch (op) {
    case Op::Trunc:
      return from.isIntegerOrVector() && to.isIntegerOrVector() && from.width() > to.width();
    case Op::ZExt:
    case Op::SExt:
      return from.isIntegerOrVector() && to.isIntegerOrVector() && from.width() < to.width();
    case Op::FPTrunc:
    case Op::FPExt:
      return from.isFloatOrVector() && to.isFloatOrVector() &&
             (from.width() < to.width()) == (op == Op::FPExt);
    case Op::FPToUI:
    case Op::FPToSI:
      return from.isFloatOrVector() && to.isIntegerOrVector();
    case Op::UIToFP:
    case Op::SIToFP:
      return from.isIntegerOrVector() && to.isFloatOrVector();
    case Op::IntToPtr:
      return from.isIntegerOrVector() && to.isPointerOrVector();
    default:
      return from.isPointerOrVector() &&
             (op == Op::AddrSpaceCast ? to.isPointerOrVector() : to.isIntegerOrVector());
    }
  }

  bool isWellTyped(Value inst) const {
    Operation operation = fn.operation(inst);
    Type type = operation.type;
    SmallVector<Type, 4> in;
    for (Value operand : fn.operands(inst))
      in.push_back(fn.type(operand));
    auto are = [&](std::initializer_list<Type> expected) { return ArrayRef(in) == ArrayRef(expected); };
    if (isCall(operation.op))
      return isWellTypedCall(inst);
    if (isBinary(operation.op))
      return are({type, type}) &&
             (operation.op < Op::FAdd ? type.isIntegerOrVector() : type.isFloatOrVector());
    if (isCast(operation.op))
      return in.size() == 1 && isWellTypedCast(operation.op, in[0], type);
    switch (operation.op) {
    case Op::Phi:
    case Op::Freeze:
    case Op::FNeg:
    case Op::SMin:
    case Op::SMax:
    case Op::UMin:
    case Op::UMax:
    case Op::FShl:
    case Op::FShr:
      return static_cast<size_t>(llvm::count(in, type)) == in.size();
    case Op::ICmp:
    case Op::FCmp:
      return in.size() == 2 && in[0] == in[1] && type == in[0].withScalar(Type::boolean()) &&
             in[0].isFloatOrVector() == (operation.op == Op::FCmp);
    case Op::Select:
      return are({Type::boolean(), type, type}) || are({type.withScalar(Type::boolean()), type, type});
    case Op::PtrAdd:
      return type.isPointer() && are({type, fn.types().indexType(type)});
    case Op::ExtractElement:
      return in.size() == 2 && in[0].isVector() && in[0].scalar() == type && in[1].isInteger();
    case Op::InsertElement:
      return in.size() == 3 && type.isVector() && in[0] == type && in[1] == type.scalar() &&
             in[2].isInteger();
    case Op::Shuffle:
      return in.size() == 3 && in[0] == in[1] && in[2] == type.withScalar(Type::integer(32)) &&
             fn.isConstant(fn.operand(inst, 2));
    case Op::ExtractValue:
      return in.size() == 1 && fn.types().member(in[0], operation.member()).type == type;
    case Op::InsertValue:
      return are({type, fn.types().member(type, operation.member()).type});
    case Op::Load:
      return in.size() == 1 && in[0].isPointer();
    case Op::Store:
      return in.size() == 2 && in[0].isPointer() && type.isVoid();
    case Op::MemCopy:
    case Op::MemMove:
    case Op::MemSet:
      return in.size() == 3 && in[0].isPointer() && in[2].isInteger() &&
             (operation.op == Op::MemSet ? in[1] == Type::integer(8) : in[1].isPointer());
    case Op::Assume:
    case Op::Branch:
      return are({Type::boolean()});
    case Op::Switch:
      return in[0].isInteger() && llvm::all_equal(in) &&
             llvm::all_of(fn.operands(inst).drop_front(), [&](Value v) { return fn.is(v, Op::Int); });
    case Op::Return: {
      Type result = fn.module().signatures[fn.global().signature].result;
      return result.isVoid() ? in.empty() : are({result});
    }
    default:
      return true;
    }
  }

  const Function &fn;
  const Dominators *tree = nullptr;
  SideTable<Value, unsigned> useCounts;
};

} // namespace

std::string verify(const Function &fn, Context &context) { return Verifier(fn).run(context); }

} // namespace hone
