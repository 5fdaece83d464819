// Any exception but the runtime's own Error ends the process, and so fails.

#include "runtime/base/Text.h"
#include "runtime/capture/Capture.h"
#include "runtime/inputs/Scenario.h"
#include "test/fuzz/Target.h"
#include <algorithm>

using namespace cudalint::verify;

namespace cudalint::fuzz {

static void requireValidIndices(const Kernel &K) {
  auto RequireTerm = [&](std::optional<TermId> Id) {
    require(!Id || *Id < K.Terms.size(), "each term exists");
  };
  auto RequireRecord = [&](const Record &R) {
    for (const Field &F : R.Fields) {
      require(F.Offset + sizeOf(F.Type) <= R.Size,
              "fields lie in their record");
      require(!F.Target || *F.Target < K.Buffers.size(), "pointees exist");
      RequireTerm(F.Value);
    }
  };
  for (TermId Id = 0; Id < K.Terms.size(); ++Id)
    for (TermId Argument : K.Terms[Id].Args)
      require(Argument < Id, "a term is made of earlier ones");
  std::ranges::for_each(K.Block, RequireTerm);
  for (const Parameter &P : K.Parameters)
    RequireRecord(P.Shape);
  for (const Buffer &B : K.Buffers)
    RequireRecord(B.Element);
  for (const Access &A : K.Accesses) {
    require(A.Target < K.Buffers.size(), "an access has a buffer");
    std::ranges::for_each(A.roots(), RequireTerm);
  }
}

static void requireRunnableInputs(const Kernel &K) {
  const ScenarioOptions Options;
  for (const Scenario &S : chooseScenarios(K, Options)) {
    const auto [X, Y, Z] = S.Inputs.Launch.Block;
    const double Threads = double(X) * Y * Z;
    require(Threads >= 1 && Threads <= 1024, "a GPU accepts the block");
    require(S.Inputs.memory() <= Options.MemoryBytes, "the buffers fit");
    for (size_t I = 0; I < K.Buffers.size(); ++I)
      require(S.Inputs.Buffers[I].Bytes % K.Buffers[I].Element.Size == 0,
              "a buffer holds whole elements");
  }
}

bool checkBundle(const std::string &Input) try {
  const Bundle B = parseManifest(Input);
  for (const auto &[Path, Text] : B.Sources)
    require(!Path.starts_with("/") && !(Path + "/").starts_with("../"),
            "sources lie inside the bundle");
  for (const Kernel &K : B.Kernels) {
    require(B.Sources.contains(B.Units.at(K.UnitIndex).Main),
            "a kernel's unit is among the sources");
    if (K.Unsupported)
      continue;
    requireValidIndices(K);
    // This is slow, so only some inputs get it.
    if (std::hash<std::string>()(Input) % 8 == 0)
      requireRunnableInputs(K);
  }
  return true;
} catch (const Error &Failure) {
  require(*Failure.what(), "an error has a message");
  return false;
}

static std::string encoded(Capture Read) {
  std::vector<std::string> Launches;
  for (CapturedLaunch &L : Read.Launches) {
    for (Allocation &A : L.Allocations)
      A.File = A.File.lexically_relative(scratchFolder());
    Launches.push_back(encodeLaunch(L));
  }
  return encodeCapture(Launches);
}

static std::optional<Capture> load(const std::string &Manifest) try {
  writeScratch("capture.json", Manifest);
  return loadCapture(scratchFolder());
} catch (const Error &Failure) {
  require(*Failure.what(), "an error has a message");
  return std::nullopt;
}

bool checkCapture(const std::string &Input) {
  if (!fs::exists(scratchFolder() + "/64.bin"))
    writeScratch("64.bin", std::string(64, 'x'));
  const std::optional<Capture> Read = load(Input);
  if (!Read)
    return false;
  for (const CapturedLaunch &L : Read->Launches)
    for (const Allocation &A : L.Allocations) {
      require(A.File.parent_path() == scratchFolder() &&
                  fs::file_size(A.File) == A.Bytes,
              "an allocation's bytes lie inside the capture");
      for (unsigned Pointee : A.PointsTo)
        require(Pointee < L.Allocations.size(), "pointees exist");
      for (const Allocation &Other : L.Allocations)
        require(&A == &Other || A.Address + A.Bytes <= Other.Address ||
                    Other.Address + Other.Bytes <= A.Address,
                "allocations do not overlap");
    }
  const std::optional<Capture> Again = load(encoded(*Read));
  require(Again && encoded(*Again) == encoded(*Read),
          "a capture survives being written");
  return true;
}

} // namespace cudalint::fuzz
