// CUDALINT_FUZZ_TARGET=NAME cudalint-fuzz [libFuzzer's options] FOLDER...

#include "test/fuzz/Target.h"
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Bytes, size_t Size) {
  static const char *Name = std::getenv("CUDALINT_FUZZ_TARGET");
  static const auto Check = cudalint::fuzz::targetNamed(Name ? Name : "");
  Check({Bytes, Size});
  return 0;
}
