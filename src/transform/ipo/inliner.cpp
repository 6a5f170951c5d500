#include "transform/ipo/inliner.h"

#include "analysis/frequencies.h"
#include "analysis/profile.h"
#include "ir/effects.h"
#include "transform/ipo/inline_call.h"
#include "transform/ipo/inline_legality.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace hone {

namespace {

constexpr int HintThreshold = 325, HotThreshold = 525, ColdThreshold = 45;
/// For a call that a profile shows to be hot.
constexpr int ProfiledHotThreshold = 3000;
constexpr int OptSizeThreshold = 50, MinSizeThreshold = 5;
/// A call costs a GPU far more: it spills, and keeps stack slots from becoming registers.
constexpr int GpuFactor = 11;
/// Calls that run less or more often than this, for one call of the caller, are cold or hot.
constexpr float ColdFrequency = 0.02F, HotFrequency = 60;
/// A few even branches make a call seem cold. It takes a hint, or a profile, to get below this.
constexpr float UnlikelyFrequency = 0.001F;

/// A call that is skipped as often as this, in a function of so few instructions, is taken for its slow path.
constexpr float SlowPathFrequency = 0.5F;
constexpr unsigned FastPathSize = 40;

/// In instructions. A larger callee is not even priced.
constexpr unsigned MaxCalleeSize = 4000;
/// A caller may grow by this many instructions, and this many times its size.
constexpr unsigned GrowthBase = 8000, GrowthFactor = 8;
/// How deep calls that inlining has brought in are inlined in turn.
constexpr unsigned MaxDepth = 6, MaxMandatoryDepth = 256;
/// So many alwaysinline functions, each used only by the one before, are inlined bottom-up whatever their
/// size.
constexpr unsigned ShortChain = 8;
/// A frame above the first size stays out of a recursive caller, and out of one that has taken in the second.
constexpr uint64_t SmallFrame = 1024, MaxInlinedFrames = 64 * 1024;

bool isMandatory(const Function &caller, Value call) {
  return callAttrs(caller, call).has(Attr::AlwaysInline) &&
         !caller.callSite(call).attributes.has(Attr::NoInline);
}

bool isLinkOfChain(const Global &function) {
  return function.linkage == Linkage::Internal && function.useCount == 1 &&
         function.attributes.has(Attr::AlwaysInline);
}

/// The summaries of callees that have none of their own: mostly those in the caller's component.
class SummaryCache {
public:
  const InlineSummary &get(const Global &callee, Context &context) {
    const Function &fn = *callee.body;
    if (callee.inlineSummary && callee.inlineSummary->version == fn.version())
      return *callee.inlineSummary;
    std::unique_ptr<InlineSummary> &summary = summaries[fn.id()];
    if (!summary || summary->version != fn.version())
      summary = std::make_unique<InlineSummary>(summarize(fn, context));
    return *summary;
  }

private:
  llvm::DenseMap<GlobalId, std::unique_ptr<InlineSummary>> summaries;
};

/// What the functions of one component of the call graph share.
struct Component {
  bool isCycle;
  llvm::DenseSet<GlobalId> waiting; ///< Those whose calls have not been judged yet.
  SummaryCache summaries;
};

class Inliner {
public:
  Inliner(Global &caller, Component &component, Context &context, const InlinerOptions &options)
      : caller(caller), fn(*caller.body), component(component), context(context), options(options),
        onlyMandatory(options.onlyMandatory || context.doesOnlyWhatIsRequired || fn.has(Attr::OptNone)),
        isRecursive(component.isCycle), initialSize(fn.instructionCount()) {}

  void run() {
    findSites();
    if (sites.size() > 1)
      makeRoom();
    uint32_t cfgVersion = fn.cfgVersion();
    // In the order of the code, so that each call sees what the calls before it have folded to.
    std::reverse(sites.begin(), sites.end());
    while (!sites.empty())
      if (Site site = sites.pop_back_val(); isCall(fn.op(site.call)))
        consider(site);
    if (fn.cfgVersion() != cfgVersion)
      fn.removeUnreachableBlocks();
  }

private:
  struct Site {
    Value call;
    float frequency = 1;
    uint32_t origin = 0;     ///< The inlining that brought it here, in `history`.
    bool wasRefused = false; ///< In the function that it comes from, with other arguments.
  };
  struct Inlining {
    GlobalId callee;
    uint32_t parent = 0, depth = 0;
  };
  struct Threshold {
    int base = 0;
    int straightLineBonus = 0;
  };

  const Global &calleeOf(Value call) const { return fn.module().globals[fn.directCallee(call)]; }

  void findSites() {
    if (fn.count(Op::Call) + fn.count(Op::Invoke) == 0)
      return;
    for (Block b : fn.blocks()) {
      for (Value inst : fn.body(b)) {
        if ((!fn.is(inst, Op::Call) && !fn.is(inst, Op::Invoke)) || !calleeOf(inst).body)
          continue;
        isRecursive |= fn.directCallee(inst) == fn.id();
        if (!onlyMandatory || isMandatory(fn, inst))
          sites.push_back({inst});
      }
    }
    if (sites.empty() || fn.blocks().size() == 1)
      return;
    if (Profile profile(fn); profile)
      for (Site &site : sites)
        site.frequency = static_cast<float>(profile.frequency(fn.block(site.call)));
    if (onlyMandatory || hasProfile(fn))
      return;
    auto &frequencies = context.scratch<Frequencies>();
    frequencies.compute(fn, context);
    for (Site &site : sites)
      site.frequency = frequencies[fn.block(site.call)];
  }

  /// Grows the function's arrays once, for the callees that are likely to be inlined.
  void makeRoom() {
    size_t values = 0, blocks = 0;
    for (const Site &site : sites) {
      const Global &callee = calleeOf(site.call);
      if (callee.inlineSummary && (callee.inlineSummary->cost < HintThreshold || isOnlyCall(site))) {
        values += callee.body->instructionCount() + 2;
        blocks += callee.body->blocks().size();
      }
    }
    values = fn.valueLimit() + std::min<size_t>(values, GrowthBase);
    fn.reserve(values, 2 * values, fn.blockLimit() + std::min<size_t>(blocks, GrowthBase));
  }

  /// Whether the program is about to end or to throw, so that speed hardly matters.
  bool leadsToUnreachable(Value call) const {
    Block b = fn.is(call, Op::Invoke) ? fn.successor(fn.block(call), 0) : fn.block(call);
    return fn.is(fn.terminator(b), Op::Unreachable);
  }

  /// How often the call ran, by the profile.
  double countOf(const Site &site) const { return site.frequency * static_cast<double>(entryCount(fn)); }
  bool isHot(const Site &site) const { return hasProfile(fn) && fn.module().isHot(countOf(site)); }

  bool isCold(const Site &site) const {
    if (!hasProfile(fn) || !fn.module().coldCount)
      return isRare(site, ColdFrequency);
    return fn.module().isCold(countOf(site)) || callAttrs(fn, site.call).has(Attr::Cold);
  }

  /// Compared with its caller.
  bool isRare(const Site &site, float frequency) const {
    return site.frequency < frequency || callAttrs(fn, site.call).has(Attr::Cold) ||
           leadsToUnreachable(site.call);
  }

  /// Whether the callee goes away if this call does.
  bool isOnlyCall(const Site &site) const {
    const Global &callee = calleeOf(site.call);
    bool savesSpace = fn.has(Attr::OptSize) || fn.has(Attr::MinSize);
    bool isCopied = fn.has(Attr::AlwaysInline) && caller.useCount > 1;
    return callee.linkage == Linkage::Internal && callee.useCount == 1 && callee.user == fn.id() &&
           site.origin == 0 && !(savesSpace ? isCopied : isRare(site, UnlikelyFrequency)) &&
           callee.body->instructionCount() <= std::max(OnlyCallSize, OnlyCallRatio * initialSize);
  }

  /// Whether this is the slow path of a function whose fast path is better inlined into its own callers.
  bool isSlowPath(const Site &site) const {
    return site.frequency <= SlowPathFrequency && initialSize <= FastPathSize && caller.useCount != 0 &&
           caller.isDiscardable() && !fn.has(Attr::NoInline) && !fn.module().isGpu() &&
           !calleeOf(site.call).attributes.has(Attr::InlineHint);
  }

  Threshold thresholdAt(const Site &site, const InlineSummary &summary) const {
    if (leadsToUnreachable(site.call) && !isHot(site))
      return {};
    const Global &callee = calleeOf(site.call);
    int factor = fn.module().isGpu() ? GpuFactor : 1;
    auto base = static_cast<int>(std::min<unsigned>(options.threshold, MaxCalleeSize * InstructionCost));
    if (fn.has(Attr::MinSize))
      return {std::min(base, MinSizeThreshold) * factor};
    if (fn.has(Attr::OptSize))
      base = std::min(base, OptSizeThreshold);
    else if (isHot(site))
      return {std::max(base * factor, ProfiledHotThreshold)};
    if (isCold(site))
      return {std::min(base, ColdThreshold) * factor};
    if (isSlowPath(site))
      return {base / 2};
    if (callee.attributes.has(Attr::InlineHint))
      base = std::max(base, HintThreshold);
    if (options.hotLoops && site.frequency >= HotFrequency && !fn.has(Attr::OptSize) && !hasProfile(fn))
      base = std::max(base, HotThreshold);
    base *= factor;
    unsigned size = callee.body->instructionCount(), vectors = summary.vectorInstructions;
    int vectorBonus = vectors > size / 2 ? base * 3 / 2 : vectors > size / 10 ? base * 3 / 4 : 0;
    return {base + vectorBonus, base / 2};
  }

  /// Far down a chain, a large body would be copied once for each function above it.
  bool isLeftToCallers(const Site &site) const {
    const Global *link = &calleeOf(site.call);
    if (link->body->instructionCount() <= OnlyCallSize || !isLinkOfChain(*link))
      return false;
    link = &caller;
    for (unsigned level = 0; level < ShortChain; ++level, link = &fn.module().globals[link->user])
      if (!isLinkOfChain(*link))
        return false;
    return true;
  }

  /// Why the call is not even looked at more closely; empty if it is.
  StringRef quickRefusal(const Site &site, bool mandatory) const {
    GlobalId id = fn.directCallee(site.call);
    if (id == fn.id())
      return "it is recursive";
    for (uint32_t at = site.origin; at != 0; at = history[at].parent)
      if (history[at].callee == id)
        return "it is recursive";
    if (history[site.origin].depth >= (mandatory ? MaxMandatoryDepth : MaxDepth))
      return "inlining has gone too deep";
    if (mandatory)
      return isLeftToCallers(site) ? "it is inlined further up a chain of alwaysinline functions" : "";
    if (callAttrs(fn, site.call).hasAny({Attr::NoInline, Attr::OptNone}))
      return "it is noinline";
    // A switch is one instruction, however many cases it has.
    const Function &callee = *calleeOf(site.call).body;
    return std::max(callee.instructionCount(), callee.edgeLimit() / 2) > MaxCalleeSize ? "it is too large"
                                                                                       : "";
  }

  /// Why a call that may be inlined is better left; empty if it is not.
  StringRef judge(const Site &site, const InlineSummary &summary) {
    if (summary.hasDynamicAllocas)
      return "it has a dynamic alloca";
    if (summary.stackBytes > SmallFrame && (isRecursive || inlinedFrames > MaxInlinedFrames))
      return "the caller's stack frame would grow too much";
    const Function &callee = *calleeOf(site.call).body;
    int saved = costOfCall(fn, site.call);
    bool grows = static_cast<int>(callee.instructionCount()) * InstructionCost > saved;
    if (grows && fn.instructionCount() > GrowthBase + uint64_t{GrowthFactor} * initialSize)
      return "the caller has grown too much";
    if (isOnlyCall(site))
      return {};
    Threshold threshold = thresholdAt(site, summary);
    int limit = saved + std::max(threshold.base, 1);
    // If its size was not why it was refused before, then it is in cold code.
    if (site.wasRefused && summary.cost < limit) {
      threshold = {std::min(threshold.base, ColdThreshold)};
      limit = saved + std::max(threshold.base, 1);
    }
    if (summary.cost < limit)
      return {};
    Price price = priceAt(fn, site.call, callee, summary, limit + threshold.straightLineBonus);
    return price.cost < limit + (price.hasBranches ? 0 : threshold.straightLineBonus) ? ""
                                                                                      : "it costs too much";
  }

  void consider(const Site &site) {
    const Global &callee = calleeOf(site.call);
    bool mandatory = isMandatory(fn, site.call);
    StringRef refusal = quickRefusal(site, mandatory);
    const InlineSummary *summary = nullptr;
    if (refusal.empty()) {
      summary = &component.summaries.get(callee, context);
      refusal = findObstacle(fn, site.call, *summary);
    }
    if (refusal.empty() && !mandatory)
      refusal = judge(site, *summary);
    if (!refusal.empty())
      return context.remark(Remark::Kind::Missed, "inline", "NotInlined", fn, site.call, [&] {
        return llvm::formatv("'{0}' not inlined into '{1}': {2}", callee.name, caller.name, refusal).str();
      });
    context.remark(Remark::Kind::Passed, "inline", "Inlined", fn, site.call,
                   [&] { return llvm::formatv("'{0}' inlined into '{1}'", callee.name, caller.name).str(); });
    context.count("inline.calls");
    context.count("inline.callee-instructions", callee.body->instructionCount());
    inlinedFrames = llvm::SaturatingAdd(inlinedFrames, summary->stackBytes);
    if (hasProfile(fn))
      loseEntries(callee, countOf(site));
    newCalls.clear();
    inlineCall(caller, site.call, *summary, newCalls);
    queueNewCalls(site, callee.body->id());
  }

  /// The callee's own calls have been judged already. They get another chance only if something is different.
  void queueNewCalls(const Site &site, GlobalId callee) {
    if (newCalls.empty())
      return;
    // What is used only once cannot multiply, however deep it lies.
    bool isLink = isLinkOfChain(fn.module().globals[callee]);
    history.push_back({callee, site.origin, history[site.origin].depth + !isLink});
    auto origin = static_cast<uint32_t>(history.size() - 1);
    bool mayBeUnjudged = component.waiting.contains(callee);
    Profile inCallee(*fn.module().globals[callee].body);
    for (const InlinedCall &found : llvm::reverse(newCalls)) {
      if (!isCall(fn.op(found.call)))
        continue;
      double share = inCallee && hasProfile(fn) ? inCallee.frequency(found.origin) : 1;
      bool isNew = found.wasIndirect || mayBeUnjudged || (isLink && isLinkOfChain(calleeOf(found.call)));
      if (isMandatory(fn, found.call) ? isNew : !onlyMandatory && (isNew || found.gainedArguments))
        sites.push_back({found.call, static_cast<float>(site.frequency * share), origin, !isNew});
    }
  }

  Global &caller;
  Function &fn;
  Component &component;
  Context &context;
  const InlinerOptions &options;
  bool onlyMandatory, isRecursive;
  unsigned initialSize;
  uint64_t inlinedFrames = 0;
  SmallVector<Site, 16> sites;
  SmallVector<Inlining, 8> history = {{}};
  SmallVector<InlinedCall, 8> newCalls;
};

} // namespace

void inlineCalls(Module &module, ArrayRef<GlobalId> scc, Context &context, const InlinerOptions &options) {
  // Within a cycle of calls, the small functions are the likely callees, so they come first.
  SmallVector<GlobalId, 4> order(scc);
  llvm::sort(order, [&](GlobalId a, GlobalId b) {
    return std::pair(module.globals[a].body->instructionCount(), a) <
           std::pair(module.globals[b].body->instructionCount(), b);
  });
  Component component = {.isCycle = scc.size() > 1};
  if (component.isCycle)
    component.waiting.insert_range(scc);
  for (GlobalId id : order) {
    Inliner(module.globals[id], component, context, options).run();
    component.waiting.erase(id);
  }
}

void summarizeForCallers(Global &function, Context &context) {
  if (function.useCount != 0 && !function.attributes.has(Attr::NoInline) &&
      function.body->instructionCount() <= MaxCalleeSize)
    function.inlineSummary = std::make_shared<InlineSummary>(summarize(*function.body, context));
}

} // namespace hone
