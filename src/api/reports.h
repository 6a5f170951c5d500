// The files that show what a run did: a Chrome trace, and one self-contained HTML page.
#pragma once

#include "bridge/bridge.h"
#include "pipeline/report.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {

/// What the files say of the input. Export deletes functions, so this is taken before it.
struct SourceNames {
  struct Place {
    std::string file;
    unsigned line = 0, column = 0;
  };

  SourceNames(Bridge &bridge, const Report &report);

  std::vector<std::string> globals; ///< By id.
  std::vector<Place> remarks;       ///< In the order of `Report::remarks`.
};

/// In the format of LLVM's `-time-trace`.
void writeTimeTrace(const Report &report, const SourceNames &names, llvm::raw_ostream &out);

void writeReportPage(StringRef title, const Report &report, const SourceNames &names, llvm::raw_ostream &out);

} // namespace hone
