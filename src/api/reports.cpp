#include "api/reports.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/JSON.h"

namespace hone {

namespace json = llvm::json;

namespace {

constexpr StringRef Page =
#include "api/report_page.inc"
    ;

/// Names in a module are any bytes.
std::string text(StringRef bytes) { return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes); }

double microseconds(Clock::duration time) { return std::chrono::duration<double, std::micro>(time).count(); }

json::Array table(const NamedTimes &times) {
  json::Array rows;
  for (auto [name, time] : ranked(times))
    rows.push_back(json::Array{name, time});
  return rows;
}

} // namespace

SourceNames::SourceNames(Bridge &bridge, const Report &report) : globals(1) {
  for (GlobalId id : bridge.module().globals.ids())
    globals.push_back(text(bridge.module().globals[id].name));
  for (const Remark &remark : report.remarks) {
    const llvm::DILocation *loc = bridge.original(remark.loc);
    remarks.push_back(loc ? Place{text(loc->getFilename()), loc->getLine(), loc->getColumn()} : Place{});
  }
}

void writeTimeTrace(const Report &report, const SourceNames &names, llvm::raw_ostream &out) {
  Clock::time_point origin = Clock::time_point::max();
  for (const Report::Span &span : report.spans)
    origin = std::min(origin, span.start);
  json::OStream trace(out);
  trace.object([&] {
    trace.attributeArray("traceEvents", [&] {
      for (const Report::Span &span : report.spans)
        trace.value(json::Object{{"pid", 1},
                                 {"tid", span.thread},
                                 {"ph", "X"},
                                 {"ts", microseconds(span.start - origin)},
                                 {"dur", microseconds(span.length)},
                                 {"name", span.name},
                                 {"args", json::Object{{"detail", names.globals[span.function.index]}}}});
    });
  });
}

void writeReportPage(StringRef title, const Report &report, const SourceNames &names,
                     llvm::raw_ostream &out) {
  NamedTimes byFunction;
  for (const Report::Span &span : report.spans)
    if (span.function)
      byFunction[names.globals[span.function.index]] += span.length;
  json::Array remarks, changes;
  for (auto [remark, place] : llvm::zip_equal(report.remarks, names.remarks)) {
    constexpr const char *Kinds[] = {"passed", "missed", "analysis"};
    remarks.push_back(json::Object{{"kind", Kinds[static_cast<unsigned>(remark.kind)]},
                                   {"pass", remark.pass},
                                   {"function", names.globals[remark.function.index]},
                                   {"file", place.file},
                                   {"line", place.line},
                                   {"column", place.column},
                                   {"message", text(remark.message)}});
  }
  for (const Report::Change &change : report.changes)
    changes.push_back(json::Object{{"function", names.globals[change.function.index]},
                                   {"pass", change.pass},
                                   {"before", text(change.before)},
                                   {"after", text(change.after)}});
  std::string data;
  llvm::raw_string_ostream(data) << json::Value(json::Object{{"title", text(title)},
                                                             {"passes", table(report.times)},
                                                             {"functions", table(byFunction)},
                                                             {"remarks", std::move(remarks)},
                                                             {"changes", std::move(changes)}});
  // The page puts the data into text nodes only. Without a "<", nothing in it can end its script element.
  auto [head, tail] = Page.split("@DATA@");
  out << head;
  for (char c : data)
    c == '<' ? out << "\\u003c" : out << c;
  out << tail;
}

} // namespace hone
