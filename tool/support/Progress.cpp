#include "tool/support/Progress.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cudalint {

constexpr StringRef EraseLine = "\r\033[K";
/// A line that wraps cannot be erased.
constexpr size_t MaxLabel = 60;

void Progress::expect(size_t More) {
  Total += More;
  Visible = !IsQuiet && Total > 1 && errs().is_displayed() &&
            sys::Process::GetEnv("TERM") != "dumb";
  draw("");
}

Progress::~Progress() {
  if (Visible)
    errs() << EraseLine;
}

void Progress::advance(StringRef Finished) {
  ++Done;
  draw(Finished);
}

void Progress::draw(StringRef Label) const {
  if (Visible)
    errs() << EraseLine << '[' << Done << '/' << Total << "] "
           << Label.take_back(MaxLabel);
}

} // namespace cudalint
