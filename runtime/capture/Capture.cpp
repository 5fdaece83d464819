#include "runtime/capture/Capture.h"
#include "runtime/base/Text.h"
#include "runtime/bundle/Node.h"

namespace cudalint::verify {
namespace {

constexpr int NewestVersion = 1;
constexpr int64_t HighestAddress = int64_t(1) << 62;

Dim3 readExtent(const Node &N) {
  std::vector<Node> Axes = N.items();
  if (Axes.size() != 3)
    N.fail("expected three numbers");
  Dim3 Extent{};
  for (size_t I = 0; I < Axes.size(); ++I)
    Extent[I] = Axes[I].integer(1, INT32_MAX);
  return Extent;
}

std::string readBytes(const Node &N) {
  std::string Hex = N.string(), Bytes;
  if (Hex.empty() || Hex.size() % 2 != 0 ||
      Hex.find_first_not_of("0123456789abcdef") != Hex.npos)
    N.fail("expected pairs of hexadecimal digits");
  for (size_t At = 0; At < Hex.size(); At += 2)
    Bytes += char(std::stoi(Hex.substr(At, 2), nullptr, 16));
  return Bytes;
}

fs::path readContentPath(const Node &N, const fs::path &Root, uint64_t Bytes) {
  std::error_code Failure;
  fs::path Path = fs::weakly_canonical(Root / N.string(), Failure);
  if (!Failure && !isInside(Root, Path))
    N.fail(text("the path '{}' leaves the capture", N.string()));
  uint64_t Size = Failure ? 0 : fs::file_size(Path, Failure);
  if (Failure)
    N.fail(text("cannot read '{}': {}", N.string(), Failure.message()));
  if (Size != Bytes)
    N.fail(text("'{}' has {} bytes, not {}; the capture is truncated or "
                "damaged",
                N.string(), Size, Bytes));
  return Path;
}

CapturedLaunch readLaunch(const Node &N, const fs::path &Root) {
  CapturedLaunch L;
  L.Symbol = N["symbol"].string();
  L.Ordinal = N["ordinal"].integer(1, INT64_MAX);
  L.Shape = {readExtent(N["grid"]), readExtent(N["block"]),
             unsigned(N["sharedBytes"].integer(0, INT32_MAX))};
  for (const Node &Item : N["arguments"].items())
    L.Arguments.push_back(readBytes(Item));

  std::vector<Node> Items = N["allocations"].items();
  std::map<uint64_t, uint64_t> StartsByEnd;
  for (const Node &Item : Items) {
    Allocation &A = L.Allocations.emplace_back();
    A.Address = Item["address"].integer(1, HighestAddress);
    A.Bytes = Item["bytes"].integer(1, HighestAddress);
    A.Symbol = Item.stringOf("symbol");
    A.File = readContentPath(Item["file"], Root, A.Bytes);
    for (const Node &Target : Item.itemsOf("pointsTo"))
      A.PointsTo.push_back(Target.index(Items.size(), "allocations"));
    if (auto Next = StartsByEnd.upper_bound(A.Address);
        Next != StartsByEnd.end() && Next->second < A.Address + A.Bytes)
      Item.fail("the allocation overlaps an earlier one");
    StartsByEnd[A.Address + A.Bytes] = A.Address;
  }
  return L;
}

} // namespace

Capture loadCapture(const fs::path &Directory) {
  fs::path Manifest = Directory / "capture.json";
  if (!fs::exists(Manifest))
    throw Error("'{}' is not a capture: it has no capture.json",
                Directory.string());
  if (!isInside(Directory, Manifest))
    throw Error("'{}' is a link that leaves the capture", Manifest.string());
  std::string Text = readFile(Manifest);
  try {
    Node Root = Node::parse(Text);
    Root.versionAs("capture", NewestVersion);
    Capture Result;
    for (const Node &Item : Root["launches"].items())
      Result.Launches.push_back(readLaunch(Item, fs::absolute(Directory)));
    return Result;
  } catch (const Error &Failure) {
    throw Error("{}: {}", Manifest.string(), Failure.what());
  }
}

} // namespace cudalint::verify
