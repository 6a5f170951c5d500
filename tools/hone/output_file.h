// A file that is replaced only by a complete one: it is written under another name, and then renamed.
#pragma once

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <optional>

namespace hone {

class OutputFile {
public:
  /// Without `commit`, and on a signal, the old file stays as it was.
  ~OutputFile();

  /// "-" is standard output. That, a device or a pipe is written directly.
  llvm::Error open(const std::string &path);
  llvm::raw_fd_ostream &stream() { return *out; }
  llvm::Error commit();

private:
  std::error_code openTemporary(const llvm::sys::fs::file_status &existing);
  llvm::Error failure(std::error_code cause) const;

  std::string name;
  std::string target;    ///< `name`, after following symbolic links.
  std::string temporary; ///< Empty if the file is written directly.
  std::optional<llvm::raw_fd_ostream> out;
};

} // namespace hone
