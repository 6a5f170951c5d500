#include "analysis/call_graph.h"
#include "pipeline/scheduler.h"
#include "pipeline/task_graph.h"

#include <gtest/gtest.h>

#include <atomic>
#include <random>

namespace hone {
namespace {

std::vector<bool> reachable(const Lists<GlobalId> &graph, GlobalId from) {
  std::vector<bool> seen(graph.size());
  for (SmallVector<GlobalId> stack = {from}; !stack.empty();) {
    GlobalId at = stack.pop_back_val();
    if (!seen[at.index])
      llvm::append_range(stack, graph[at.index]);
    seen[at.index] = true;
  }
  return seen;
}

TEST(CallGraph, ComponentsMatchTheDefinitionOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    Module module;
    unsigned size = 1 + random() % 20;
    for (unsigned node = 0; node < size; ++node) {
      Global &global = module.globals[module.globals.add({})];
      for (unsigned edges = random() % 4; edges > 0; --edges)
        global.references.emplace_back(1 + random() % size);
    }
    Lists<GlobalId> graph = referenceGraph(module), components = referenceComponents(graph);
    std::map<GlobalId, uint32_t> componentOf;
    for (uint32_t component = 0; component < components.size(); ++component)
      for (GlobalId member : components[component])
        ASSERT_TRUE(componentOf.emplace(member, component).second);
    ASSERT_EQ(componentOf.size(), size);
    for (GlobalId a : module.globals.ids()) {
      for (GlobalId b : module.globals.ids()) {
        bool there = reachable(graph, a)[b.index], back = reachable(graph, b)[a.index];
        ASSERT_EQ(componentOf[a] == componentOf[b], there && back);
        ASSERT_TRUE(!there || componentOf[b] <= componentOf[a]);
      }
    }
  }
}

TEST(TaskGraph, RunsEachTaskOnceAndAfterItsPrerequisites) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    TaskGraph tasks;
    std::vector<std::vector<uint32_t>> prerequisites(random() % 60);
    for (std::vector<uint32_t> &list : prerequisites) {
      for (unsigned count = tasks.size() == 0 ? 0 : random() % 3; count > 0; --count)
        list.push_back(random() % tasks.size());
      tasks.add(random() % 100, list);
    }
    std::vector<std::atomic<int>> runs(prerequisites.size());
    std::move(tasks).run(1 + round % 5, [&](uint32_t task, unsigned) {
      for (uint32_t earlier : prerequisites[task])
        EXPECT_EQ(runs[earlier], 1);
      ++runs[task];
    });
    for (const std::atomic<int> &count : runs)
      ASSERT_EQ(count, 1);
  }
}

TEST(Scheduler, NamesTheFunctionAndThePassThatBrokeIt) {
  Module module;
  GlobalId id = module.globals.add({});
  module.globals[id].name = "victim";
  module.globals[id].body = std::make_unique<Function>(module, id);
  Pass faulty = pass("faulty", "",
                     [](Function &fn, Context &) { fn.setTerminator(fn.entry(), Operation::of(Op::Jump)); });
  Pass later = pass("later", "", [](Function &, Context &) { FAIL() << "ran on broken IR"; });
  Step adaptor = {.level = Level::Function};
  for (const Pass *each : {&faulty, &later})
    adaptor.steps.push_back({.level = Level::Function, .pass = each, .action = each->bind({})});

  Report report;
  std::string message = toString(runPipeline({.steps = {adaptor}}, module, {.verifyEach = true}, {}, report));
  EXPECT_TRUE(StringRef(message).contains("function 'victim' is broken after pass 'faulty'")) << message;
}

} // namespace
} // namespace hone
