// Pipelines and the table of passes as text, for `-print-pipeline-passes` and `-print-passes`.
#include "pipeline/pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace hone {
namespace {

std::string parameterText(const Parameter &parameter, unsigned value) {
  if (parameter.isNumber)
    return (parameter.name + "=" + llvm::Twine(value)).str();
  return ((value != 0 ? "" : "no-") + parameter.name).str();
}

void describePass(const Pass &pass, llvm::raw_ostream &out) {
  constexpr const char *Row = "  {0,-28} {1}\n";
  out << llvm::formatv(Row, pass.name, pass.description);
  for (const Parameter &parameter : pass.parameters) {
    std::string text = "  <" + parameterText(parameter, parameter.defaultValue) + ">";
    if (parameter.flag.empty())
      out << "  " << text << '\n';
    else
      out << llvm::formatv(Row, text, "  set by -" + parameter.flag.str());
  }
  if (!pass.replacingFlag.empty())
    out << llvm::formatv(Row, "", ("  -" + pass.replacingFlag + " runs it for " + pass.replacedPass).str());
}

} // namespace

bool Step::any(llvm::function_ref<bool(const Step &)> test) const {
  return test(*this) || llvm::any_of(steps, [&](const Step &step) { return step.any(test); });
}

std::string Step::text() const {
  std::vector<std::string> parts;
  if (pass) {
    for (auto [parameter, value] : llvm::zip_equal(pass->parameters, arguments))
      parts.push_back(parameterText(parameter, value));
    return pass->name.str() + (parts.empty() ? "" : "<" + llvm::join(parts, ";") + ">");
  }
  for (const Step &step : steps)
    parts.push_back(step.text());
  std::string inside = llvm::join(parts, ",");
  if (level == Level::Module)
    return inside;
  if (devirtLimit)
    return llvm::formatv("devirt<{0}>({1})", *devirtLimit, inside);
  return llvm::formatv("{0}{1}({2})", levelName(level), usesMemorySsa ? "-mssa" : "", inside);
}

StringRef levelName(Level level) {
  constexpr const char *Names[] = {"module", "cgscc", "function", "loop"};
  return Names[static_cast<unsigned>(level)];
}

std::vector<std::string> globalFlags() {
  std::vector<std::string> flags;
  for (auto [flag, member] : LevelFlags)
    flags.push_back(flag.str());
  for (const Pass &pass : allPasses()) {
    if (!pass.replacingFlag.empty())
      flags.push_back(pass.replacingFlag.str());
    for (const Parameter &parameter : pass.parameters)
      if (!parameter.flag.empty())
        flags.push_back(parameter.flag.str());
  }
  llvm::sort(flags);
  flags.erase(llvm::unique(flags), flags.end());
  return flags;
}

void describePasses(llvm::raw_ostream &out) {
  for (Level level : {Level::Module, Level::Cgscc, Level::Function, Level::Loop}) {
    out << levelName(level) << " passes:\n";
    for (const Pass &pass : allPasses())
      if (pass.level == level)
        describePass(pass, out);
  }
}

} // namespace hone
