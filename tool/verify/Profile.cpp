#include "tool/verify/Profile.h"
#include "tool/merge/Wording.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "tool/support/Process.h"
#include "tool/verify/Runtime.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace cudalint {

static StringRef plainName(const FindingResult &F) {
  const StringRef Name = F.Kernel.Name;
  return Name.substr(Name.rfind(':') + 1);
}

static std::string plainName(const std::string &Symbol) {
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return Symbol;
  const std::unique_ptr<char, decltype(&std::free)> Name(
      Parts.getFunctionBaseName(nullptr, nullptr), std::free);
  return Name.get();
}

Error captureCommand(StringRef Command, const Report &R, StringRef Directory) {
  Expected<std::string> Runtime = findRuntime();
  if (!Runtime)
    return Runtime.takeError();
  std::set<std::string> Kernels;
  for (const ReportedFinding &F : R.Findings)
    if (!F.Kernel.Name.empty())
      Kernels.insert("--kernel=" + plainName(F).str());
  std::vector<std::string> Words = {*Runtime, "capture", "-o", Directory.str()};
  append_range(Words, Kernels);
  Words.insert(Words.end(), {"--", "sh", "-c", Command.str()});
  Expected<ProgramResult> Run = runProgram(Words, {.ShowsErrors = true});
  if (!Run)
    return Run.takeError();
  errs() << Run->Output;
  if (!sys::fs::exists(joinPath(Directory, "capture.json")))
    return createStringError("--profile: no launch of a kernel with a finding "
                             "was captured, so nothing was changed");
  return Error::success();
}

Expected<Profile> Profile::read(StringRef CaptureDirectory) {
  const std::string File = joinPath(CaptureDirectory, "capture.json");
  Expected<json::Value> Manifest = readJson(File);
  if (!Manifest)
    return createFileError(File, Manifest.takeError());
  Profile Found;
  const json::Object *Top = Manifest->getAsObject();
  if (const json::Array *Times = Top ? Top->getArray("times") : nullptr)
    for (const json::Value &Item : *Times)
      if (const json::Object *Entry = Item.getAsObject()) {
        Sum &Own = Found.ByKernel[plainName(
            Entry->getString("symbol").value_or("").str())];
        Own.Launches += Entry->getInteger("launches").value_or(0);
        Own.Nanoseconds += Entry->getInteger("nanoseconds").value_or(0);
      }
  return Found;
}

void Profile::annotate(Report &R) const {
  for (ReportedFinding &F : R.Findings)
    if (const Sum Own = ByKernel.lookup(plainName(F)); Own.Launches > 0) {
      F.KernelMicroseconds = static_cast<double>(Own.Nanoseconds) / 1e3;
      F.Notes.push_back(
          {F.Kernel.Where,
           formatv("the command spent {0:F3} ms in {1} launch{2} of '{3}'",
                   F.KernelMicroseconds / 1e3, Own.Launches,
                   Own.Launches == 1 ? "" : "es", plainName(F))});
    }
}

} // namespace cudalint
