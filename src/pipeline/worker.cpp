#include "pipeline/worker.h"

#include "support/crash_note.h"
#include "support/hash.h"
#include "transform/loop/round.h"

namespace hone {
namespace {

/// Changes when passes learn something about `fn` or the globals that it names. It only steers skipping, so
/// it need not cover every fact.
uint64_t hashKnowledge(const Function &fn) {
  auto hashGlobal = [](const Global &global) {
    uint64_t memory = global.attributes.memory.toIntValue();
    return mixHash(0, memory << 3 | global.attributesChanged << 2 | global.isConstant << 1 |
                          global.hasKnownContents);
  };
  uint64_t hash = hashGlobal(fn.global());
  // A sum, since compacting reorders the constants.
  for (Value constant : fn.constants())
    if (fn.is(constant, Op::Global) && fn.isUsed(constant))
      hash += hashGlobal(fn.globalOf(constant));
  return hash;
}

SmallVector<Value> indirectCalls(const Function &fn) {
  SmallVector<Value> calls;
  if (fn.count(Op::Call) + fn.count(Op::Invoke) != 0)
    for (Value v : IdRange<Value>{fn.valueLimit()})
      if (isCall(fn.op(v)) && !fn.isConstant(fn.calledValue(v)))
        calls.push_back(v);
  return calls;
}

bool callsKnownBody(const Function &fn, Value v) {
  return v.index < fn.valueLimit() && isCall(fn.op(v)) && fn.module().globals[fn.directCallee(v)].body;
}

/// Compacting takes time for the whole function, so it waits until a third of the instructions are
/// tombstones.
bool isWorthCompacting(const Function &fn) {
  constexpr unsigned FewTombstones = 64;
  unsigned tombstones = fn.valueLimit() - fn.constants().size() - fn.argumentCount() - fn.instructionCount();
  return tombstones > FewTombstones && tombstones > fn.instructionCount() / 2;
}

} // namespace

template <typename Run> void Worker::runPass(const Step &step, ArrayRef<GlobalId> unit, Run run) {
  CrashNote note(step.pass->name,
                 unit.empty() ? std::nullopt : std::optional(shared.module.globals[unit[0]].name));
  auto timed = [&] {
    isTimed() ? report.time(step.pass->name, run, unit.empty() ? GlobalId() : unit[0]) : run();
  };
  shared.monitor ? shared.monitor->around(step, unit, context, timed) : timed();
}

template <typename Run> void Worker::unlessIdle(const Step &step, Function &fn, Run run) {
  IdlePasses &idle = shared.idlePasses[fn.id().index];
  if (idle.version != fn.version()) {
    idle.version = fn.version();
    idle.identities = 0;
  }
  bool isTracked = step.identity < Step::MaxIdentities && !(step.pass && step.pass->isRequired);
  uint64_t bit = isTracked ? uint64_t{1} << step.identity : 0;
  if (idle.identities & bit)
    return context.count("pipeline.idle-passes-skipped");
  run();
  if (idle.version == fn.version())
    idle.identities |= bit;
}

void Worker::compact(Function &fn) {
  CrashNote note("(compact)", fn.global().name);
  IdlePasses &idle = shared.idlePasses[fn.id().index];
  bool isCurrent = idle.version == fn.version();
  isTimed() ? report.time("(compact)", [&] { fn.compact(); }, fn.id()) : fn.compact();
  if (isCurrent)
    idle.version = fn.version();
}

void Worker::prefetch(const Function *fn) {
  if (fn && std::exchange(lastFunction, fn) != fn)
    fn->prefetch();
}

void Worker::runModulePass(const Step &step) {
  runPass(step, {}, [&] { step.action.onModule(shared.module, context); });
}

void Worker::runSccPass(const Step &step, ArrayRef<GlobalId> scc) {
  SmallVector<GlobalId> members;
  prefetch(liveBody(shared.module, scc[0]));
  for (GlobalId id : scc)
    if (Function *fn = liveBody(shared.module, id); fn && (step.pass->isRequired || !fn->has(Attr::OptNone)))
      members.push_back(id);
  if (!members.empty())
    runPass(step, members, [&] { step.action.onScc(shared.module, members, context); });
}

bool Worker::runOnScc(const Step &adaptor, ArrayRef<GlobalId> scc, bool watchCalls) {
  bool everBecameDirect = false;
  for (unsigned repeatsLeft = adaptor.devirtLimit.value_or(0);; --repeatsLeft) {
    bool watch = watchCalls || repeatsLeft != 0, becameDirect = false;
    for (const Step &step : adaptor.steps) {
      if (step.pass)
        runSccPass(step, scc);
      else if (step.level == Level::Cgscc)
        becameDirect |= runOnScc(step, scc, watch);
      else
        for (GlobalId id : scc)
          if (Function *fn = liveBody(shared.module, id))
            becameDirect |= runOnFunction(step, *fn, watch);
    }
    everBecameDirect |= becameDirect;
    if (!becameDirect || repeatsLeft == 0)
      return everBecameDirect;
    context.count("pipeline.devirt-repeats");
  }
}

bool Worker::runOnFunction(const Step &adaptor, Function &fn, bool watchCalls) {
  prefetch(&fn);
  IdlePasses &idle = shared.idlePasses[fn.id().index];
  if (idle.identities != 0 && idle.version == fn.version() && idle.knowledge != hashKnowledge(fn))
    idle.identities = 0;
  SmallVector<Value> watched = watchCalls ? indirectCalls(fn) : SmallVector<Value>();

  bool isOptNone = fn.has(Attr::OptNone);
  for (const Step &step : adaptor.steps) {
    if (isOptNone && !(step.pass && step.pass->isRequired))
      continue;
    if (step.pass)
      runPass(step, fn.id(), [&] { unlessIdle(step, fn, [&] { step.action.onFunction(fn, context); }); });
    else if (fn.hasCycles())
      unlessIdle(step, fn, [&] { runOnLoops(step, fn); });
    if (std::exchange(context.skipsRest, false))
      break;
  }

  if (shared.monitor && !shared.monitor->failure().empty())
    return false;
  if (idle.identities != 0 && idle.version == fn.version())
    idle.knowledge = hashKnowledge(fn);
  bool becameDirect = llvm::any_of(watched, [&](Value call) { return callsKnownBody(fn, call); });
  if (isWorthCompacting(fn))
    compact(fn);
  return becameDirect;
}

/// The loop adaptor, for a function that has cycles.
void Worker::runOnLoops(const Step &adaptor, Function &fn) {
  CrashNote note("loop", fn.global().name);
  for (LoopRound round(fn, context); round.advance();)
    for (const Step &step : adaptor.steps)
      runPass(step, fn.id(), [&] { round.run(step.action.onLoops); });
}

} // namespace hone
