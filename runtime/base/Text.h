#ifndef CUDALINT_RUNTIME_BASE_TEXT_H
#define CUDALINT_RUNTIME_BASE_TEXT_H

#include <fmt/core.h>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cudalint::verify {

/// Keeps fmt's implementation in one translation unit.
std::string formatPacked(fmt::string_view Format, fmt::format_args Arguments);

template <typename... Ts>
std::string text(fmt::format_string<Ts...> Format, Ts &&...Arguments) {
#if FMT_VERSION >= 100000
  return formatPacked(Format.get(), fmt::make_format_args(Arguments...));
#else
  return formatPacked(Format, fmt::make_format_args(Arguments...));
#endif
}

/// Something that could not be done, in words for the user.
struct Error : std::runtime_error {
  template <typename... Ts>
  explicit Error(fmt::format_string<Ts...> Format, Ts &&...Arguments)
      : std::runtime_error(text(Format, std::forward<Ts>(Arguments)...)) {}
};

std::string join(const std::vector<std::string> &Parts, std::string_view Gap);

/// Replaces control characters other than newlines, so that text from a bundle
/// or a compiler cannot drive the terminal.
std::string printable(std::string Text);

} // namespace cudalint::verify

#endif
