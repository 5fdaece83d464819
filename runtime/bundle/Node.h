#ifndef CUDALINT_RUNTIME_BUNDLE_NODE_H
#define CUDALINT_RUNTIME_BUNDLE_NODE_H

#include "runtime/bundle/Term.h"
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace cudalint::verify {

/// A value in a manifest, with its place. A value of the wrong type or range
/// throws an Error that starts with that place, as in `kernels[0].unit`.
class Node {
public:
  static Node parse(std::string_view Text);

  /// A member that is absent or null gives nothing.
  std::optional<Node> find(const char *Member) const;
  Node operator[](const char *Member) const;

  std::vector<Node> items() const;
  /// The items of a member, or none if it is absent.
  std::vector<Node> itemsOf(const char *Member) const;

  std::string string() const;
  std::string stringOf(const char *Member) const;
  bool flagOf(const char *Member, bool Default) const;
  Number number() const;
  Number integer() const;
  int64_t integer(int64_t Least, int64_t Most) const;
  /// An index into `Count` things called `What`.
  unsigned index(size_t Count, const char *What) const;

  /// The version of a manifest, which must be of a `cuda-access-NOUN`.
  int64_t versionAs(const char *Noun, int64_t Newest) const;

  [[noreturn]] void fail(const std::string &Problem) const;

private:
  Node(std::shared_ptr<const nlohmann::json> Value, std::string Place)
      : Value(std::move(Value)), Place(std::move(Place)) {}

  std::shared_ptr<const nlohmann::json> Value;
  std::string Place;
};

} // namespace cudalint::verify

#endif
