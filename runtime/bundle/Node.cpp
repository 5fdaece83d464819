#include "runtime/bundle/Node.h"
#include "runtime/base/Text.h"
#include <nlohmann/json.hpp>

namespace cudalint::verify {

using nlohmann::json;

Node Node::parse(std::string_view Text) {
  try {
    return {std::make_shared<json>(json::parse(Text)), ""};
  } catch (const json::exception &Failure) {
    std::string_view Cause = Failure.what();
    throw Error("truncated or not JSON: {}", Cause.substr(Cause.find(' ') + 1));
  }
}

std::optional<Node> Node::find(const char *Member) const {
  if (!Value->is_object())
    fail("expected an object");
  auto Found = Value->find(Member);
  if (Found == Value->end() || Found->is_null())
    return std::nullopt;
  return Node({Value, &*Found}, Place.empty() ? Member : Place + "." + Member);
}

Node Node::operator[](const char *Member) const {
  if (auto Found = find(Member))
    return *Found;
  fail(text("the member '{}' is missing", Member));
}

std::vector<Node> Node::items() const {
  if (!Value->is_array())
    fail("expected an array");
  std::vector<Node> Items;
  for (const json &Item : *Value)
    Items.push_back({{Value, &Item}, text("{}[{}]", Place, Items.size())});
  return Items;
}

std::vector<Node> Node::itemsOf(const char *Member) const {
  auto Found = find(Member);
  return Found ? Found->items() : std::vector<Node>();
}

std::string Node::string() const {
  if (!Value->is_string())
    fail("expected a string");
  return Value->get<std::string>();
}

std::string Node::stringOf(const char *Member) const {
  auto Found = find(Member);
  return Found ? Found->string() : "";
}

bool Node::flagOf(const char *Member, bool Default) const {
  auto Found = find(Member);
  if (Found && !Found->Value->is_boolean())
    Found->fail("expected true or false");
  return Found ? Found->Value->get<bool>() : Default;
}

Number Node::number() const {
  if (!Value->is_number())
    fail("expected a number");
  return Value->get<Number>();
}

Number Node::integer() const {
  if (!Value->is_number_integer())
    fail("expected an integer");
  return number();
}

int64_t Node::integer(int64_t Least, int64_t Most) const {
  Number Result = integer();
  if (Result < Least || Result > Most)
    fail(text("{} is not from {} to {}", Value->dump(), Least, Most));
  return int64_t(Result);
}

unsigned Node::index(size_t Count, const char *What) const {
  Number Result = integer();
  if (Result < 0 || Result >= Count)
    fail(text("{} is not an index into the {} {}", Value->dump(), Count, What));
  return unsigned(Result);
}

int64_t Node::versionAs(const char *Noun, int64_t Newest) const {
  if (stringOf("format") != text("cuda-access-{}", Noun))
    fail(text("'format' is not \"cuda-access-{}\"", Noun));
  int64_t Version = (*this)["version"].integer(1, INT32_MAX);
  if (Version > Newest)
    fail(text("the {} has version {} and this program reads up to {}; "
              "use a newer cuda-access-verify",
              Noun, Version, Newest));
  return Version;
}

void Node::fail(const std::string &Problem) const {
  throw Error("{}{}{}", Place, Place.empty() ? "" : ": ", Problem);
}

} // namespace cudalint::verify
