#include "transform/ipo/call_constants.h"

#include "transform/ipo/direct_calls.h"

namespace hone {

namespace {

/// How many calls deep a constant is followed, at least.
constexpr unsigned MaxRounds = 4;

/// Finds out whether all the values that it is shown are one constant, or undefined.
class CommonConstant {
public:
  /// Returns false once it is certain that they are not.
  bool add(Function &fn, Value v) {
    if (!fn.isConstant(v))
      return false;
    if (fn.isUndefOrPoison(v))
      return true;
    if (!found.fn)
      found = {&fn, v};
    return in(fn) == v;
  }

  /// The constant as a value of `fn`; none if there was none.
  Value in(Function &fn) const {
    return !found.fn || found.fn == &fn ? found.value : fn.copyConstant(*found.fn, found.value);
  }

private:
  FunctionValue found;
};

/// Whether an access through an argument may become one of a global, as far as these attributes go.
bool allowsGlobals(const Attributes &attributes) {
  ModRefInfo ofArguments = attributes.memory.getModRef(llvm::IRMemLocation::ArgMem);
  return (attributes.memory.getModRef(llvm::IRMemLocation::Other) & ofArguments) == ofArguments;
}

unsigned propagateArguments(Function &callee, ArrayRef<FunctionValue> calls) {
  unsigned replaced = 0;
  for (unsigned position = 0; position < callee.argumentCount(); ++position) {
    Value argument = callee.argument(position);
    if (!callee.isUsed(argument) || callee.global().attributes.param(position).has(Fact::ByVal))
      continue;
    bool isPointer = callee.type(argument).isPointerOrVector();
    if (isPointer && !allowsGlobals(callee.global().attributes))
      continue;
    CommonConstant common;
    bool agree = llvm::all_of(calls, [&](FunctionValue call) {
      if (isPointer && !allowsGlobals(call.fn->callSite(call.value).attributes))
        return false;
      Value passed = call.fn->operand(call.value, position);
      return (call.fn == &callee && passed == argument) || common.add(*call.fn, passed);
    });
    if (Value constant = agree ? common.in(callee) : Value()) {
      callee.replaceAllUses(argument, constant);
      ++replaced;
    }
  }
  return replaced;
}

unsigned propagateResult(Function &callee, ArrayRef<FunctionValue> calls) {
  if (callee.module().signatures[callee.global().signature].result.isVoid() || callee.count(Op::TailCall))
    return 0;
  CommonConstant common;
  for (Block b : callee.blocks())
    if (Value exit = callee.terminator(b);
        callee.is(exit, Op::Return) && !common.add(callee, callee.operand(exit, 0)))
      return 0;
  unsigned replaced = 0;
  for (auto [caller, call] : calls) {
    if (Value constant = mayEdit(caller) && caller->isUsed(call) ? common.in(*caller) : Value()) {
      caller->replaceAllUses(call, constant);
      ++replaced;
    }
  }
  return replaced;
}

} // namespace

void propagateCallConstants(Module &module, Context &context) {
  DirectCalls calls(module);
  for (unsigned round = 0; round < MaxRounds; ++round) {
    unsigned arguments = 0, results = 0;
    for (GlobalId id : module.globals.ids()) {
      const Global &callee = module.globals[id];
      if (calls[id].empty())
        continue;
      if (calls.areAllUses(id))
        arguments += propagateArguments(*callee.body, calls[id]);
      results += propagateResult(*callee.body, calls[id]);
    }
    context.count("ipsccp.arguments", arguments);
    context.count("ipsccp.results", results);
    if (arguments + results == 0)
      break;
  }
}

} // namespace hone
