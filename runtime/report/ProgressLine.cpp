#include "runtime/report/ProgressLine.h"
#include "runtime/base/Text.h"
#include <cstdio>
#include <sys/ioctl.h>
#include <unistd.h>

namespace cudalint::verify {

void ProgressLine::show(const std::string &Text) {
  winsize Window{};
  if (Text == Shown || ioctl(STDERR_FILENO, TIOCGWINSZ, &Window) != 0)
    return;
  Shown = Text;
  // A line that wraps cannot be overwritten.
  size_t Width = Window.ws_col ? Window.ws_col - 1 : 79;
  std::fprintf(stderr, "\r\033[K%s", printable(Text.substr(0, Width)).c_str());
}

} // namespace cudalint::verify
