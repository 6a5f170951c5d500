#include "pipeline/scheduler.h"

#include "analysis/call_graph.h"
#include "pipeline/dead_functions.h"
#include "pipeline/task_graph.h"
#include "pipeline/worker.h"
#include "support/crash_note.h"

#include "llvm/Support/Threading.h"

#include <deque>

namespace hone {
namespace {

/// A thread pays for its start only if it gets about this many instructions.
constexpr uint64_t InstructionsPerThread = 1000;

class Scheduler {
public:
  Scheduler(Module &module, const OptimizeOptions &options, Context context, Report &report)
      : module(module), shared{module, options}, report(report) {
    workers.emplace_back(shared).context = std::move(context);
  }

  llvm::Error run(const Step &pipeline) {
    Worker &first = workers.front();
    publish(first.context.printed, first.context.remarks);
    if (Monitor::isNeeded(pipeline, shared.options))
      shared.monitor.emplace(module, shared.options, logStream(shared.options), report)
          .afterImport(first.context);
    progress.steps = pipeline.steps.size();
    for (const Step &step : pipeline.steps) {
      ++progress.step;
      if (hasFailed() || (!step.pass && step.steps.empty()))
        continue;
      shared.idlePasses.resize(module.globals.limit());
      if (step.pass) {
        first.runModulePass(step);
        publish(first.context.printed, first.context.remarks);
      } else if (step.level == Level::Function) {
        runOnFunctions(step);
      } else {
        runBottomUp(step);
      }
    }
    for (auto [thread, worker] : llvm::enumerate(workers)) {
      worker.report.takeCounts(worker.context);
      report.add(worker.report, thread);
    }
    if (!hasFailed())
      return llvm::Error::success();
    return llvm::createStringError(shared.monitor->failure() + "\n" + CommandNote::Lead +
                                   shared.options.command);
  }

private:
  bool hasFailed() const { return shared.monitor && !shared.monitor->failure().empty(); }

  void publish(std::string &printed, std::vector<Remark> &remarks) {
    if (!printed.empty())
      logStream(shared.options) << std::exchange(printed, {});
    llvm::move(remarks, std::back_inserter(report.remarks));
    remarks.clear();
  }

  void startProgress(size_t functions) {
    progress.done = 0;
    progress.total = functions;
  }

  void advanceProgress(size_t functions) {
    if (!shared.options.onProgress)
      return;
    std::lock_guard lock(progressMutex);
    progress.done += functions;
    shared.options.onProgress(progress);
  }

  unsigned threadsFor(const TaskGraph &tasks) const {
    uint64_t useful = std::min<uint64_t>(tasks.size(), tasks.totalCost() / InstructionsPerThread);
    if (useful <= 1 || shared.monitor)
      return 1;
    unsigned allowed = shared.options.threads;
    return std::min<uint64_t>(useful,
                              allowed ? allowed : llvm::hardware_concurrency().compute_thread_count());
  }

  void runTasks(TaskGraph tasks, llvm::function_ref<void(uint32_t task, Worker &)> work) {
    unsigned threads = threadsFor(tasks);
    while (workers.size() < threads) {
      Context &context = workers.emplace_back(shared).context;
      context.wantsRemarks = workers.front().context.wantsRemarks;
      context.wantsStatistics = workers.front().context.wantsStatistics;
    }
    struct Output {
      uint32_t task;
      std::string printed;
      std::vector<Remark> remarks;
    };
    std::vector<Output> outputs;
    std::mutex outputsMutex;
    std::move(tasks).run(threads, [&](uint32_t task, unsigned thread) {
      if (hasFailed())
        return;
      std::optional<CommandNote> note;
      if (thread != 0) // The caller's thread has one.
        note.emplace(shared.options.command);
      Worker &worker = workers[thread];
      work(task, worker);
      Context &context = worker.context;
      worker.report.takeCounts(context);
      if (!context.printed.empty() || !context.remarks.empty()) {
        std::lock_guard lock(outputsMutex);
        outputs.push_back({task, std::exchange(context.printed, {}), std::exchange(context.remarks, {})});
      }
    });
    llvm::sort(outputs, [](const Output &a, const Output &b) { return a.task < b.task; });
    for (Output &output : outputs)
      publish(output.printed, output.remarks);
  }

  void runOnFunctions(const Step &adaptor) {
    TaskGraph tasks;
    std::vector<Function *> functions;
    for (GlobalId id : module.globals.ids()) {
      if (Function *fn = liveBody(module, id)) {
        functions.push_back(fn);
        tasks.add(fn->instructionCount());
      }
    }
    startProgress(functions.size());
    runTasks(std::move(tasks), [&](uint32_t task, Worker &worker) {
      worker.runOnFunction(adaptor, *functions[task]);
      advanceProgress(1);
    });
  }

  /// Makes a task of each component that holds a body or leads to one, and lists its functions.
  TaskGraph planBottomUp(const Lists<GlobalId> &references, Lists<GlobalId> &functionsOfTask) const {
    TaskGraph tasks;
    Lists<GlobalId> components = referenceComponents(references);
    std::vector<std::optional<uint32_t>> taskOf(module.globals.limit());
    SmallVector<uint32_t> prerequisites;
    SmallVector<GlobalId> functions;
    for (uint32_t component = 0; component < components.size(); ++component) {
      prerequisites.clear();
      functions.clear();
      uint64_t cost = 0;
      for (GlobalId member : components[component]) {
        for (GlobalId named : references[member.index])
          if (taskOf[named.index])
            prerequisites.push_back(*taskOf[named.index]);
        if (const Function *fn = liveBody(module, member)) {
          functions.push_back(member);
          cost += fn->instructionCount();
        }
      }
      if (functions.empty() && prerequisites.empty())
        continue;
      functionsOfTask.add(functions);
      uint32_t task = tasks.add(cost, prerequisites);
      for (GlobalId member : components[component])
        taskOf[member.index] = task;
    }
    return tasks;
  }

  void runBottomUp(const Step &adaptor) {
    SmallVector<void (*)(Module &)> preparers;
    SmallVector<void (*)(Global &, Context &)> finishers;
    bool erasesDeadFunctions = false;
    adaptor.any([&](const Step &step) {
      if (step.pass && step.pass->prepare && !llvm::is_contained(preparers, step.pass->prepare))
        preparers.push_back(step.pass->prepare);
      if (step.pass && step.pass->finish && !llvm::is_contained(finishers, step.pass->finish))
        finishers.push_back(step.pass->finish);
      erasesDeadFunctions |= step.pass && step.pass->erasesDeadFunctions;
      return false;
    });
    for (auto prepare : preparers)
      prepare(module);

    Lists<GlobalId> references = referenceGraph(module), functionsOfTask;
    std::optional<DeadFunctions> deadFunctions;
    if (erasesDeadFunctions)
      deadFunctions.emplace(module, references);
    size_t bodies = 0;
    for (GlobalId id : module.globals.ids())
      bodies += liveBody(module, id) != nullptr;
    startProgress(bodies);
    runTasks(planBottomUp(references, functionsOfTask), [&](uint32_t task, Worker &worker) {
      ArrayRef<GlobalId> functions = functionsOfTask[task];
      Lists<GlobalId> sccs = callComponents(module, functions);
      for (uint32_t scc = 0; scc < sccs.size(); ++scc) {
        worker.runOnScc(adaptor, sccs[scc]);
        advanceProgress(sccs[scc].size());
        // Other threads may read a function only once it is frozen.
        for (GlobalId id : sccs[scc]) {
          if (Function *fn = liveBody(module, id); fn && !hasFailed()) {
            fn->freeze();
            for (auto finish : finishers)
              finish(module.globals[id], worker.context);
          }
        }
      }
      if (deadFunctions)
        deadFunctions->noteFinal(functions);
    });
    if (deadFunctions)
      workers.front().context.count("pipeline.dead-functions-erased", deadFunctions->erase());
  }

  Module &module;
  SharedState shared;
  Report &report;
  std::deque<Worker> workers;
  Progress progress = {};
  std::mutex progressMutex;
};

} // namespace

llvm::Error runPipeline(const Step &pipeline, Module &module, const OptimizeOptions &options, Context context,
                        Report &report) {
  return Scheduler(module, options, std::move(context), report).run(pipeline);
}

llvm::raw_ostream &logStream(const OptimizeOptions &options) {
  return options.log ? *options.log : llvm::errs();
}

} // namespace hone
