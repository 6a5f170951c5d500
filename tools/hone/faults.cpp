#include "faults.h"

#include "support/crash_note.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <atomic>
#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

// If hone is linked with mimalloc, whose `operator new` aborts without asking the standard handler.
extern "C" [[gnu::weak]] void mi_register_error(void (*handler)(int code, void *),
                                                void *); // NOLINT(*-naming)

using namespace llvm;

namespace hone {
namespace {

/// LLVM recurses on the nesting of types, constants and metadata, so this sets the limits on them.
constexpr uint64_t StackBytes = 64 << 20;
/// A frame may start this far beyond the end of the stack.
constexpr uint64_t LargestFrameBytes = 1 << 20;

/// They map terabytes for their shadow memory.
constexpr bool HasSanitizer = LLVM_ADDRESS_SANITIZER_BUILD || LLVM_THREAD_SANITIZER_BUILD;

struct Signal {
  int number;
  const char *meaning;
};
constexpr Signal Crashes[] = {
    {SIGSEGV, "segmentation fault"},  {SIGBUS, "bus error"}, {SIGILL, "illegal instruction"},
    {SIGFPE, "arithmetic exception"}, {SIGTRAP, "trap"},     {SIGABRT, "aborted"}};
constexpr Signal Interrupts[] = {{SIGINT, "interrupted"},
                                 {SIGQUIT, "told to quit"},
                                 {SIGTERM, "terminated"},
                                 {SIGHUP, "the terminal has hung up"},
                                 {SIGXCPU, "out of CPU time"}};

const std::string *commandLine = nullptr;
uintptr_t stackStart = 0;
thread_local const BlameInput *blamed = nullptr;

/// Sets the soft limit as far as the hard one allows, and returns what it was.
uint64_t setLimit(int resource, uint64_t bytes) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  uint64_t former = std::exchange(limit.rlim_cur, std::min<uint64_t>(bytes, limit.rlim_max));
  setrlimit(resource, &limit);
  return former;
}

/// Removes the unfinished output. Of several threads that fail at once, only the first goes on.
void beginToEnd() {
  static std::atomic_flag isEnding;
  thread_local bool isEndingHere = false;
  if (std::exchange(isEndingHere, true))
    _exit(EXIT_FAILURE);
  while (isEnding.test_and_set())
    pause();
  sys::RunInterruptHandlers();
}

/// The parent process then learns of the signal.
[[noreturn]] void dieOf(int number) {
  std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::raise(number);
  _exit(EXIT_FAILURE);
}

/// The library's notes say which pass runs on which function, and end with the command.
void printWhereabouts() {
  const auto *note = static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState());
  if (!note)
    CommandNote(*commandLine).print(errs());
  for (; note; note = note->getNextEntry())
    note->print(errs());
}

[[noreturn]] void crash(const char *symptom, int number) {
  if (blamed)
    giveUp(blamed->file + ": the file is damaged: LLVM failed while reading it (" + symptom + ")");
  beginToEnd();
  WithColor::error(errs(), "hone") << "internal error: " << symptom << '\n';
  printWhereabouts();
  errs() << "Please report this, with the input.\n";
  sys::PrintStackTrace(errs());
  dieOf(number);
}

const char *meaningOf(int number, ArrayRef<Signal> signals) {
  return find_if(signals, [&](Signal signal) { return signal.number == number; })->meaning;
}

void onCrash(int number, siginfo_t *details, void *) {
  bool isStackFull =
      number == SIGSEGV && details->si_code > 0 &&
      stackStart - reinterpret_cast<uintptr_t>(details->si_addr) < StackBytes + LargestFrameBytes;
  if (!isStackFull)
    crash(meaningOf(number, Crashes), number);
  if (blamed)
    giveUp(blamed->file + ": types, constants or metadata are nested too deeply, or the file is damaged");
  beginToEnd();
  WithColor::error(errs(), "hone") << "out of stack: types, constants or metadata are nested too deeply\n";
  printWhereabouts();
  _exit(EXIT_FAILURE);
}

void onInterrupt(int number, siginfo_t *, void *) {
  beginToEnd();
  WithColor::error(errs(), "hone") << meaningOf(number, Interrupts) << '\n';
  dieOf(number);
}

void onFatalError(void *, const char *reason, bool) {
  if (blamed && blamed->function)
    giveUp(blamed->file + ": function '" + *blamed->function + "' is not valid, as shown above");
  if (StringRef(reason).starts_with("pthread_create"))
    giveUp(Twine("cannot start a thread; try '-j 1' (") + reason + ")");
  crash(reason, SIGABRT);
}

void onExhaustedMemory() {
  if (blamed)
    giveUp(blamed->file + ": out of memory while reading it; it is too large, or damaged");
  giveUp("out of memory");
}

void install(int number, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(number, &action, nullptr);
}

} // namespace

void handleFaults(std::string command) {
  commandLine = new std::string(std::move(command)); // A signal may come after static destructors have run.
  // Otherwise the output file might take the place of a closed standard error.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  stackStart = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  setLimit(RLIMIT_STACK, StackBytes);

  // What the parent ignores, as nohup does, stays ignored. So does a write beyond the limit on file sizes,
  // which then fails like any other.
  SmallVector<int> ignored = {SIGXFSZ};
  for (Signal signal : Interrupts)
    if (struct sigaction given; sigaction(signal.number, nullptr, &given) == 0 && given.sa_handler == SIG_IGN)
      ignored.push_back(signal.number);
  // This has LLVM set up a stack for handlers, and install its own once and for all. Ours replace them.
  sys::SetOneShotPipeSignalFunction(sys::DefaultOneShotPipeSignalHandler);
  for (Signal signal : Crashes)
    install(signal.number, onCrash);
  for (Signal signal : Interrupts)
    install(signal.number, onInterrupt);
  for (int number : ignored)
    std::signal(number, SIG_IGN);

  install_fatal_error_handler(onFatalError);
  install_bad_alloc_error_handler([](void *, const char *, bool) { onExhaustedMemory(); });
  std::set_new_handler(onExhaustedMemory);
  if (mi_register_error)
    mi_register_error([](int code, void *) { code == ENOMEM ? onExhaustedMemory() : void(); }, nullptr);
}

void giveUp(const Twine &message) {
  beginToEnd();
  WithColor::error(errs(), "hone") << message << '\n';
  _exit(EXIT_FAILURE);
}

BlameInput::BlameInput(StringRef file, std::optional<StringRef> function)
    : file(file), function(function), outer(std::exchange(blamed, this)) {}

BlameInput::~BlameInput() { blamed = outer; }

MemoryCap::MemoryCap(uint64_t bytes) {
  rlimit given = {};
  getrlimit(RLIMIT_DATA, &given);
  formerBytes = given.rlim_cur;
  if (bytes < formerBytes && !HasSanitizer)
    setLimit(RLIMIT_DATA, bytes);
}

MemoryCap::~MemoryCap() { setLimit(RLIMIT_DATA, formerBytes); }

} // namespace hone
