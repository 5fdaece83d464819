#include "tool/run/DebugFiles.h"
#include "tool/support/OutputFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint {

UnitResult lintWithDebugFiles(StringRef File, StringRef Folder,
                              function_ref<UnitResult(raw_ostream *)> Lint) {
  if (const std::error_code Code = sys::fs::create_directories(Folder))
    return {.Failure =
                formatv("cannot create '{0}': {1}", Folder, Code.message())};

  SmallString<0> Traces, Profile;
  raw_svector_ostream TraceStream(Traces), ProfileStream(Profile);
  timeTraceProfilerInitialize(/*TimeTraceGranularity=*/0, "cuda-access-lint");
  UnitResult Result = Lint(&TraceStream);
  timeTraceProfilerWrite(ProfileStream);
  timeTraceProfilerCleanup();

  // Units in different folders may share a name.
  const std::string Stem =
      formatv("{0}/{1}-{2:x-8}", Folder, sys::path::filename(File),
              static_cast<uint32_t>(xxh3_64bits(File)));
  if (Error Failure = joinErrors(writeWhole(Stem + ".trace.txt", Traces),
                                 writeWhole(Stem + ".time.json", Profile)))
    return {.Failure = toString(std::move(Failure))};
  return Result;
}

} // namespace cudalint
