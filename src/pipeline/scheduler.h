// Runs a pipeline on all threads, with the same result as on one.
//
// Each step of the module's list is a phase. A module pass runs alone. A function adaptor makes a task of
// each function. A cgscc adaptor makes a task of each strongly connected component of the graph of
// references, which waits for the components that it names: so whatever a task can come to see, by inlining
// or by folding a load from a constant table, is final or its own. Within a task the components of the call
// graph go bottom-up. What the tasks report is put in the order in which one thread would have run them.
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/report.h"

namespace hone {

/// `context` says what to report, and holds what import has reported. Fails only if a pass breaks the IR.
llvm::Error runPipeline(const Step &pipeline, Module &module, const OptimizeOptions &options, Context context,
                        Report &report);

llvm::raw_ostream &logStream(const OptimizeOptions &options);

} // namespace hone
