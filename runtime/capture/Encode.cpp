// Apart from the reader, so that the injected library links no JSON parser.

#include "runtime/base/Text.h"
#include "runtime/capture/Capture.h"

namespace cudalint::verify {

static std::string jsonString(std::string_view Text) {
  std::string Out;
  for (unsigned char C : Text)
    Out += C < ' ' || C > '~' || C == '"' || C == '\\'
               ? text("\\u{:04x}", unsigned(C))
               : std::string(1, char(C));
  return '"' + Out + '"';
}

template <typename Range> static std::string jsonNumbers(const Range &Values) {
  std::vector<std::string> Items;
  Items.reserve(Values.size());
  for (unsigned Value : Values)
    Items.push_back(std::to_string(Value));
  return text("[{}]", join(Items, ", "));
}

std::string encodeLaunch(const CapturedLaunch &L) {
  std::vector<std::string> Arguments, Allocations;
  for (const std::string &Bytes : L.Arguments) {
    std::string Hex;
    for (unsigned char Byte : Bytes)
      Hex += text("{:02x}", unsigned(Byte));
    Arguments.push_back(jsonString(Hex));
  }
  Allocations.reserve(L.Allocations.size());
  for (const Allocation &A : L.Allocations)
    Allocations.push_back(
        text(R"({{"address": {}, "bytes": {}, "symbol": {}, "file": {}, )"
             R"("pointsTo": {}}})",
             A.Address, A.Bytes, jsonString(A.Symbol),
             jsonString(A.File.string()), jsonNumbers(A.PointsTo)));
  return text(R"({{"symbol": {}, "ordinal": {},
   "grid": {}, "block": {}, "sharedBytes": {},
   "arguments": [{}],
   "allocations": [
    {}]}})",
              jsonString(L.Symbol), L.Ordinal, jsonNumbers(L.Shape.Grid),
              jsonNumbers(L.Shape.Block), L.Shape.SharedBytes,
              join(Arguments, ", "), join(Allocations, ",\n    "));
}

std::string encodeCapture(const std::vector<std::string> &Launches,
                          const KernelTimes &Times) {
  std::vector<std::string> Items;
  for (const auto &[Symbol, Time] : Times)
    Items.push_back(
        text(R"({{"symbol": {}, "launches": {}, "nanoseconds": {}}})",
             jsonString(Symbol), Time.Launches, Time.Nanoseconds));
  return text(R"({{"format": "cuda-access-capture", "version": 1, "launches": [
  {}], "times": [
  {}]}}
)",
              join(Launches, ",\n  "), join(Items, ",\n  "));
}

} // namespace cudalint::verify
