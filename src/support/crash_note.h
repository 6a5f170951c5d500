// What an internal error says of itself. The notes go on LLVM's "pretty stack trace", which the `hone`
// command prints after a crash, as do clang, lld and any host that has called `llvm::EnablePrettyStackTrace`.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"

namespace hone {

/// Names the pass and the function for as long as it lives. Steps such as "(import)" count as passes.
class CrashNote : public llvm::PrettyStackTraceEntry {
public:
  CrashNote(llvm::StringRef pass, std::optional<llvm::StringRef> function) : pass(pass), function(function) {}

  void print(llvm::raw_ostream &out) const override {
    out << "Running hone's pass '" << pass << "' on ";
    if (function)
      out << "function '" << *function << "'\n";
    else
      out << "the module\n";
  }

private:
  llvm::StringRef pass;
  std::optional<llvm::StringRef> function;
};

/// Gives the command that repeats the run. Each thread needs its own.
class CommandNote : public llvm::PrettyStackTraceEntry {
public:
  explicit CommandNote(llvm::StringRef command) : command(command) {}

  static constexpr const char *Lead = "To reproduce: ";
  void print(llvm::raw_ostream &out) const override { out << Lead << command << '\n'; }

private:
  llvm::StringRef command;
};

/// `word`, written so that a POSIX shell passes it on unchanged.
inline std::string quoteForShell(llvm::StringRef word) {
  auto isPlain = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("+,-./:=@_").contains(c); };
  if (!word.empty() && llvm::all_of(word, isPlain))
    return word.str();
  std::string quoted = "'";
  for (char c : word)
    quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

} // namespace hone
