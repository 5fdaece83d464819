#include "tool/verify/Runtime.h"
#include "tool/support/Paths.h"
#include "tool/support/Process.h"
#include "tool/verify/Bundle.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudalint {

Expected<std::string> findRuntime() {
  constexpr StringLiteral Name = "cuda-access-verify";
  static int Anchor = 0;
  const std::string Self = sys::fs::getMainExecutable(nullptr, &Anchor);
  if (auto Beside =
          sys::findProgramByName(Name, {sys::path::parent_path(Self)}))
    return *Beside;
  if (auto OnPath = sys::findProgramByName(Name))
    return *OnPath;
  return createStringError("--verify needs " + Name +
                           " beside this program or in PATH");
}

Expected<Verdicts> verifyHere(const Report &R, ArrayRef<LintedUnit> Units,
                              StringRef BundleDir,
                              ArrayRef<std::string> Arguments) {
  Expected<std::string> Runtime = findRuntime();
  if (!Runtime)
    return Runtime.takeError();
  SmallString<128> Scratch;
  if (const std::error_code Code =
          sys::fs::createUniqueDirectory("cuda-access-lint", Scratch))
    return createStringError("cannot make a temporary folder: " +
                             Code.message());
  const scope_exit Clean([&] { sys::fs::remove_directories(Scratch); });

  const std::string Bundle = BundleDir.empty() ? joinPath(Scratch, "bundle")
                                               : canonicalPath(BundleDir);
  Expected<size_t> Count = writeBundle(Bundle, R, Units);
  if (!Count)
    return Count.takeError();
  if (*Count == 0)
    return Verdicts();

  const std::string Result = joinPath(Scratch, "result.json");
  std::vector<std::string> Command = {*Runtime, "-o", Result, Bundle};
  append_range(Command, Arguments);
  Expected<ProgramResult> Run = runProgram(Command, {.ShowsErrors = true});
  if (!Run)
    return Run.takeError();
  errs() << Run->Output;
  if (!sys::fs::exists(Result))
    return createStringError("nothing was verified, so nothing was changed" +
                             (Run->Errors.empty() ? "" : ": " + Run->Errors));
  return Verdicts::read(Result, Units);
}

} // namespace cudalint
