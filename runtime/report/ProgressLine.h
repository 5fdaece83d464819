#ifndef CUDALINT_RUNTIME_REPORT_PROGRESSLINE_H
#define CUDALINT_RUNTIME_REPORT_PROGRESSLINE_H

#include <string>

namespace cudalint::verify {

/// One line on standard error that says what is going on, if that is a
/// terminal. It is erased at the end.
class ProgressLine {
public:
  ProgressLine() = default;
  ~ProgressLine() { show(""); }
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;

  void show(const std::string &Text);

private:
  std::string Shown;
};

} // namespace cudalint::verify

#endif
