#include "transform/ipo/dead_arguments.h"

#include "ir/effects.h"
#include "transform/ipo/direct_calls.h"

namespace hone {

namespace {

/// How many calls deep a dead value is followed, at least.
constexpr unsigned MaxRounds = 4;

/// Returns whether the operand was something else.
bool poisonOperand(Function &fn, Value inst, unsigned index) {
  Value old = fn.operand(inst, index);
  if (fn.is(old, Op::Poison))
    return false;
  fn.setOperand(inst, index, fn.poison(fn.type(old)));
  // The lists of calls must stay true, so all else that dies is left for a later pass.
  if (!isCall(fn.op(old)) && isDead(fn, old))
    fn.erase(old);
  return true;
}

void dropPromises(FunctionValue call) {
  call.fn->setFlags(call.value, call.fn->flags(call.value).without(Flag::SiteFacts));
}

/// Whether the function does nothing with the argument but pass it to itself, in the same position.
bool isIgnored(const Function &fn, unsigned position) {
  for (auto [user, index] : fn.uses(fn.argument(position)))
    if (!isCall(fn.op(user)) || index != position || fn.directCallee(user) != fn.id())
      return false;
  return true;
}

unsigned dropArguments(Global &callee, ArrayRef<FunctionValue> calls) {
  Function &fn = *callee.body;
  unsigned dropped = 0;
  for (unsigned position = 0; position < fn.argumentCount(); ++position) {
    if (!isIgnored(fn, position) ||
        callee.attributes.param(position).flags.hasAny({Fact::ByVal, Fact::StructReturn, Fact::Returned}))
      continue;
    unsigned before = dropped;
    for (FunctionValue call : calls) {
      bool isCopied = call.fn->callSite(call.value).attributes.param(position).has(Fact::ByVal);
      if (mayEdit(call.fn) && !isCopied && poisonOperand(*call.fn, call.value, position)) {
        dropPromises(call);
        ++dropped;
      }
    }
    if (dropped == before)
      continue;
    // A debugger must not show whatever the register holds.
    fn.replaceAllUses(fn.argument(position), fn.poison(fn.type(fn.argument(position))));
    fn.markChanged();
    callee.attributes.editParam(position) = {};
    callee.attributesChanged = true;
    for (FunctionValue call : calls)
      if (call.fn == &fn)
        dropPromises(call);
  }
  return dropped;
}

unsigned dropResult(Global &callee, ArrayRef<FunctionValue> calls) {
  Function &fn = *callee.body;
  if (fn.module().signatures[callee.signature].result.isVoid() || llvm::any_of(calls, [](FunctionValue call) {
        return call.fn->isUsed(call.value) || !mayEdit(call.fn);
      }))
    return 0;
  unsigned dropped = 0;
  for (Block b : fn.blocks())
    if (fn.is(fn.terminator(b), Op::Return))
      dropped += poisonOperand(fn, fn.terminator(b), 0);
  if (dropped == 0)
    return 0;
  callee.attributes.result = {};
  for (ValueFacts &param : callee.attributes.params)
    param.flags.set(Fact::Returned, false);
  callee.attributesChanged = true;
  for (auto [caller, call] : calls) {
    dropPromises({caller, call});
    caller->setNotes(call, {});
    caller->replaceAllUses(call, caller->poison(caller->type(call)));
  }
  return dropped;
}

/// What such attributes say of an argument or the result is believed without a look at the body.
bool isAllocator(const Attributes &attributes) {
  return attributes.flags.hasAny({Attr::Allocates, Attr::Reallocates, Attr::Frees}) ||
         attributes.sizeArgument != Attributes::NoArgument;
}

/// Whether the signature has a parameter or a result that could go.
bool hasUnusedValues(const Global &callee, ArrayRef<FunctionValue> calls) {
  const Function &fn = *callee.body;
  const Signature &signature = fn.module().signatures[callee.signature];
  if (signature.isVarArg || (callee.callingConv != CConvention && callee.callingConv != FastConvention))
    return false;
  for (unsigned position = 0; position < fn.argumentCount(); ++position)
    if (!fn.isUsed(fn.argument(position)))
      return true;
  return !signature.result.isVoid() &&
         llvm::none_of(calls, [](FunctionValue call) { return call.fn->isUsed(call.value); });
}

} // namespace

void removeDeadArguments(Module &module, Context &context) {
  DirectCalls calls(module);
  for (unsigned round = 0; round < MaxRounds; ++round) {
    unsigned arguments = 0, results = 0;
    for (GlobalId id : module.globals.ids()) {
      Global &callee = module.globals[id];
      if (calls[id].empty() || callee.isKernel || isAllocator(callee.attributes) || calls.hasTailCalls(id))
        continue;
      if (calls.areAllUses(id))
        results += dropResult(callee, calls[id]);
      arguments += dropArguments(callee, calls[id]);
      callee.dropsUnusedValues = calls.areAllUses(id) && hasUnusedValues(callee, calls[id]);
    }
    context.count("deadargelim.arguments", arguments);
    context.count("deadargelim.results", results);
    if (arguments + results == 0)
      break;
  }
}

} // namespace hone
