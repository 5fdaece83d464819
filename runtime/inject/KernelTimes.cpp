#include "runtime/inject/KernelTimes.h"
#include "runtime/inject/Cupti.h"
#include <fstream>
#include <map>

namespace cudalint::verify {
namespace {

// CUPTI gives its callbacks no pointer of ours. Never destroyed, since the last
// of them run at the program's exit.
struct Log {
  void *Cupti;
  fs::path File;
} *Active = nullptr;

void lend(uint8_t **Buffer, size_t *Size, size_t *MostRecords) {
  *Size = 1 << 20;
  *Buffer = new uint8_t[*Size];
  *MostRecords = 0;
}

void takeBack(CUcontext, uint32_t, uint8_t *Buffer, size_t, size_t Used) {
  auto *Next = reinterpret_cast<decltype(cuptiActivityGetNextRecord) *>(
      dlsym(Active->Cupti, "cuptiActivityGetNextRecord"));
  std::map<std::string, std::pair<uint64_t, uint64_t>> Sums;
  for (CUpti_Activity *Record = nullptr;
       Next(Buffer, Used, &Record) == CUPTI_SUCCESS;)
    // Later versions of the record start in the same way.
    if (const auto *Run = reinterpret_cast<CUpti_ActivityKernel9 *>(Record);
        Record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && Run->name &&
        Run->end > Run->start) {
      ++Sums[Run->name].first;
      Sums[Run->name].second += Run->end - Run->start;
    }
  delete[] Buffer;
  // One write for each line, as several processes may share the file.
  std::ofstream Out(Active->File, std::ios::app);
  for (const auto &[Symbol, Sum] : Sums)
    Out << text("{} {} {}\n", Symbol, Sum.first, Sum.second) << std::flush;
}

void flush() {
  reinterpret_cast<decltype(cuptiActivityFlushAll) *>(
      dlsym(Active->Cupti, "cuptiActivityFlushAll"))(
      CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

} // namespace

void logKernelTimes(void *Cupti, const fs::path &File) {
  Active = new Log{Cupti, File};
  callCupti<decltype(cuptiActivityRegisterCallbacks)>(
      Cupti, "cuptiActivityRegisterCallbacks", lend, takeBack);
  callCupti<decltype(cuptiActivityEnable)>(
      Cupti, "cuptiActivityEnable", CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  std::atexit(flush);
}

} // namespace cudalint::verify
