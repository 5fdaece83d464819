#include "tool/support/ProgramOutput.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudalint {

std::string outputOf(const std::vector<std::string> &Command) {
  constexpr unsigned SecondsToWait = 20;
  if (Command.front().empty())
    return "";
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  SmallString<128> File;
  if (!Program || sys::fs::createTemporaryFile("cuda-access-lint", "", File))
    return "";
  const FileRemover Remover(File);
  const SmallVector<StringRef> Arguments(Command.begin(), Command.end());
  sys::ExecuteAndWait(*Program, Arguments, std::nullopt,
                      {StringRef(), File.str(), File.str()}, SecondsToWait);
  const auto Output = MemoryBuffer::getFile(File);
  return Output ? (*Output)->getBuffer().str() : "";
}

} // namespace cudalint
