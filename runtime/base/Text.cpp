#define FMT_HEADER_ONLY
#include "runtime/base/Text.h"
#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cudalint::verify {

std::string formatPacked(fmt::string_view Format, fmt::format_args Arguments) {
  return fmt::vformat(Format, Arguments);
}

std::string join(const std::vector<std::string> &Parts, std::string_view Gap) {
  return fmt::format("{}", fmt::join(Parts, Gap));
}

std::string printable(std::string Text) {
  std::ranges::replace_if(
      Text, [](unsigned char C) { return (C < ' ' && C != '\n') || C == 127; },
      ' ');
  return Text;
}

} // namespace cudalint::verify
