// What a pass gets besides its function: reusable memory, cached analyses, and a place to report.
#pragma once

#include "ir/function.h"

#include <string>

namespace hone {

struct Remark {
  enum class Kind : uint8_t { Passed, Missed, Analysis };
  Kind kind;
  StringRef pass, name; ///< String literals.
  GlobalId function;
  SourceLoc loc;
  std::string message;
};

/// One for each thread. The scheduler collects what it gathers in an order that does not depend on threads.
class Context {
public:
  /// This thread's one `T`, as its last user left it. It exists so that memory is reused.
  template <typename T> T &scratch() {
    static constexpr char Key = 0;
    for (const auto &[key, object] : objects)
      if (key == &Key)
        return *static_cast<T *>(object.get());
    return *static_cast<T *>(objects.emplace_back(&Key, std::make_shared<T>()).second.get());
  }

  /// An analysis of the control-flow graph alone. `T::compute(fn, context)` runs only if the graph has
  /// changed since the last request. A reference that is held across an edit shows the graph as it was, until
  /// the analysis is next requested.
  template <typename T> T &cfgAnalysis(const Function &fn) {
    auto &cached = scratch<Cached<T>>();
    if (cached.function != fn.id() || cached.version != fn.cfgVersion()) {
      cached.analysis.compute(fn, *this);
      cached.function = fn.id();
      cached.version = fn.cfgVersion();
    }
    return cached.analysis;
  }

  /// What `cfgAnalysis` will return, however stale it is now.
  template <typename T> T &staleCfgAnalysis() { return scratch<Cached<T>>().analysis; }

  /// Adds to a counter of `-stats`. `name` is a literal such as "sroa.allocas-promoted".
  void count(StringRef name, uint64_t amount = 1) {
    if (wantsStatistics && amount != 0)
      counts.emplace_back(name, amount);
  }

  /// Reports on the instruction `at`. `message()` returns the text, and is called only if somebody listens.
  template <typename Message>
  void remark(Remark::Kind kind, StringRef pass, StringRef name, const Function &fn, Value at,
              Message message) {
    if (wantsRemarks) [[unlikely]]
      remarks.push_back({kind, pass, name, fn.id(), fn.loc(at).source(), message()});
  }

  /// Set by a function pass to end the enclosing `function(...)` for this function.
  bool skipsRest = false;
  /// Set while a required pass runs that bisection has switched off.
  bool doesOnlyWhatIsRequired = false;

  bool wantsStatistics = false, wantsRemarks = false;
  std::vector<std::pair<StringRef, uint64_t>> counts;
  std::vector<Remark> remarks;
  std::string printed; ///< What `print<...>` passes have to say; it goes to standard error.

private:
  template <typename T> struct Cached {
    T analysis;
    GlobalId function;
    uint32_t version = 0;
  };
  SmallVector<std::pair<const void *, std::shared_ptr<void>>, 16> objects;
};

} // namespace hone
