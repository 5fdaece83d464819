#include "runtime/trial/Workspace.h"
#include "runtime/base/Text.h"

namespace cudalint::verify {

Workspace::Workspace(const HelperKernels &Helpers, const Kernel &K,
                     const Scenario &S, const std::vector<Layout> &Layouts)
    : Helpers(Helpers), Places(K, S, Layouts), Initial(Places.Bytes),
      Live(Places.Bytes), Expected(Places.Bytes) {
  for (const Fill &F : Places.fills(Live.address()))
    Helpers.fill(Initial, F);
  for (unsigned I = 0; I < Places.Buffers.size(); ++I)
    if (std::string Content = Places.recorded(I, Live.address());
        !Content.empty())
      CUDALINT_CALL(cuMemcpyHtoD, Initial.address() + Places.Buffers[I].Base,
                    Content.data(), Content.size());
  copyRows(Initial, true);
  for (const Layout &L : Layouts) {
    if (L.Pitch)
      continue;
    const std::vector<Plane> &Planes = Places.Buffers[L.Target].Planes;
    const DeviceMemory &Table =
        PlaneTables.try_emplace(L.Target, Planes.size() * sizeof(Plane))
            .first->second;
    CUDALINT_CALL(cuMemcpyHtoD, Table.address(), Planes.data(), Table.size());
    convert(Initial, L.Target, true);
  }
  synchronize();
}

void Workspace::convert(const DeviceMemory &In, unsigned Target,
                        bool ToPlanes) const {
  Helpers.convert(In, Places.elementsOf(Target), PlaneTables.at(Target),
                  ToPlanes);
}

void Workspace::copyRows(const DeviceMemory &In, bool ToPadded) const {
  for (const PlacedBuffer &B : Places.Buffers) {
    if (!B.Padded)
      continue;
    CUDA_MEMCPY2D Copy{};
    Copy.srcMemoryType = Copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    Copy.srcDevice = In.address() + B.Base;
    Copy.dstDevice = In.address() + B.Padded->Start;
    Copy.WidthInBytes = Copy.srcPitch = B.Padded->RowBytes;
    Copy.dstPitch = B.Padded->Pitch;
    Copy.Height = B.Padded->Rows;
    if (!ToPadded) {
      std::swap(Copy.srcDevice, Copy.dstDevice);
      std::swap(Copy.srcPitch, Copy.dstPitch);
    }
    CUDALINT_CALL(cuMemcpy2DUnaligned, &Copy);
  }
}

void Workspace::mergePlanes() const {
  copyRows(Live, false);
  for (const auto &[Target, Table] : PlaneTables)
    convert(Live, Target, false);
}

void Workspace::transpose(const std::vector<Transposition> &Buffers,
                          bool Back) const {
  for (const Transposition &Each : Buffers) {
    Lattice Rows = Places.rowsOf(Each);
    uint64_t Bytes = Rows.Count * Rows.Run * Rows.Stride;
    if (Back)
      std::swap(Rows.Count, Rows.Run);
    DeviceMemory Copy(Bytes);
    CUDALINT_CALL(cuMemcpyDtoD, Copy.address(), Live.address() + Rows.Offset,
                  Bytes);
    Helpers.transpose(Copy, Live, Rows);
    synchronize();
  }
}

void Workspace::convertAsNeeded() const {
  for (const auto &[Target, Table] : PlaneTables) {
    if (Places.S.Inputs.Buffers[Target].Read)
      convert(Live, Target, true);
    if (Places.S.Inputs.Buffers[Target].Written)
      convert(Live, Target, false);
  }
}

void Workspace::checkGuards() const {
  for (const GuardZone &Zone : Places.Guards) {
    auto [Offset, Size] = Zone.Bytes;
    Tally T = Helpers.compare(Initial, Live, {Offset, 1, Size, 1, Scalar::U8});
    if (T.Differing == 0)
      continue;
    uint64_t First = indexOfRank(T.WorstRank);
    uint64_t Distance = Zone.InFront ? Size - First : First;
    throw Error("out-of-bounds write {} {} of '{}'",
                Distance ? text("{} bytes", Distance) : "just",
                Zone.InFront ? "before the start" : "past the end",
                Places.K.Buffers[Zone.Owner].Name);
  }
}

std::vector<Output> Workspace::keepAsExpected() {
  Expected.copyFrom(Live);
  Expectations.clear();
  std::vector<Output> Outputs;
  for (unsigned I = 0; I < Places.Buffers.size(); ++I) {
    Output O{I, Places.K.Buffers[I].Name};
    for (const Column &C : Places.columnsOf(I)) {
      Tally T = Helpers.compare(Initial, Expected, C.Where);
      Expectations.push_back(
          {I, C, T.Differing > 0, T.Finite ? T.Magnitude / T.Finite : 0});
      O.Changed += T.Differing;
      O.Finite += T.Finite;
    }
    O.IsFlag =
        Places.S.Inputs.Buffers[I].Span <= Places.K.Buffers[I].Element.Size;
    Outputs.push_back(O);
  }
  if (Places.S.Recorded)
    findRepeatedResults();
  return Outputs;
}

/// A launch that a program repeats stores the values that are there already.
/// They are results all the same, and a tolerance applies to them.
void Workspace::findRepeatedResults() {
  bool Idle = std::ranges::none_of(Expectations, &Expectation::Written);
  for (Expectation &E : Expectations) {
    const Lattice &Where = E.Values.Where;
    if (E.Written || !(Idle || Places.S.Inputs.Buffers[E.Target].Written))
      continue;
    // Against noise, the tally takes in every value.
    Helpers.fill(Live, {Where, Pattern::Noise, Places.S.Seed, 0, 0});
    Tally T = Helpers.compare(Live, Expected, Where);
    E.Written = true;
    E.Typical = T.Finite ? T.Magnitude / T.Finite : 0;
  }
}

Difference Workspace::describe(const Expectation &E, uint64_t Index) const {
  const Lattice &L = E.Values.Where;
  uint64_t Offset = offsetOf(L, Index);
  auto ReadFrom = [&](const DeviceMemory &Copy) {
    uint64_t Bits = 0;
    CUDALINT_CALL(cuMemcpyDtoH, &Bits, Copy.address() + Offset, sizeOf(L.Type));
    return Bits;
  };
  uint64_t Wanted = ReadFrom(Expected), Got = ReadFrom(Live);

  const PlacedBuffer &B = Places.Buffers[E.Target];
  Difference D{E.Target, {}, L.Type, errorOf(L.Type, Wanted, Got, E.Typical)};
  // No order of arithmetic explains a change to an input.
  if (!E.Written)
    D.Error = INFINITY;
  D.Worst = {Places.S.Name,
             Places.K.Buffers[E.Target].Name,
             int64_t(Index / L.Run - B.Before),
             E.Values.Of ? E.Values.Of->Name
                         : text("(byte {})", (Offset - B.Start) % L.Stride),
             spellValue(L.Type, Wanted),
             spellValue(L.Type, Got)};
  if (Got == ReadFrom(Initial))
    D.Worst.Actual += " (unwritten)";
  if (Wanted == ReadFrom(Initial))
    D.Worst.Expected += " (unwritten)";
  return D;
}

std::vector<Difference> Workspace::compareWithExpected(bool Merged) const {
  std::vector<Difference> Result;
  for (const Expectation &E : Expectations) {
    if (Merged && !E.Values.Of && PlaneTables.contains(E.Target) &&
        !Places.K.Buffers[E.Target].Element.Fields.empty())
      continue;
    Tally T = Helpers.compare(Expected, Live, E.Values.Where, E.Typical);
    if (T.Differing == 0)
      continue;
    Difference D = describe(E, indexOfRank(T.WorstRank));
    if (Result.empty() || Result.back().Target != E.Target)
      Result.push_back(D);
    uint64_t Count = Result.back().Worst.Count + T.Differing;
    if (D.Error > Result.back().Error)
      Result.back() = D;
    Result.back().Worst.Count = Count;
  }
  return Result;
}

} // namespace cudalint::verify
