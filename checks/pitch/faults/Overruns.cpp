//   std::vector<float> host(w * h);
//   cudaMemcpy(device, host.data(), pitch * h, cudaMemcpyHostToDevice);

#include "checks/pitch/faults/Extents.h"

namespace cudalint {

/// The buffer without a pitch that starts at an address, if it is in view.
static const Allocation *packedAt(const Term *Address, const HostTrace &Host) {
  for (const auto *Kind : {&Host.HostBuffers, &Host.Allocations})
    for (const Allocation &Made : *Kind)
      if (Made.Address == Address && !Made.Pitch)
        return &Made;
  return nullptr;
}

/// Zero if the address is not that of an array variable.
static int64_t sizeOfArrayAt(const Term *Address, const Layouts &Types) {
  const clang::QualType Type =
      Address->is(Op::Region) ? Address->About->Type : clang::QualType();
  return !Type.isNull() && Type->isArrayType() ? Types.sizeOf(Type) : 0;
}

std::vector<Overrun> findOverruns(Program &Unit) {
  std::vector<Overrun> Found;
  Pitches Host(Unit);
  for (const FlatTransfer &Made : findFlatTransfers(Unit.host())) {
    const Polynomial Bytes = Host.bytesOf(*Made.Call);
    const auto Owners = Host.pitchesIn(Bytes);
    if (Owners.size() != 1 || Owners.front()->PitchIsTested ||
        !isSound(Owners.front()->Path, Unit.index()) ||
        !isSound(Made.Call->Path, Unit.index()))
      continue;
    const Allocation &Padded = *Owners.front();
    for (const Operand &Pointer : Made.Pointers) {
      const Allocation *Buffer = packedAt(Pointer.Value, Unit.host());
      const Polynomial Size =
          Buffer ? Host.exact(Buffer->Bytes)
                 : Polynomial(sizeOfArrayAt(Pointer.Value, Unit.arena().Types));
      // It has as many rows as the call covers, with no padding.
      if (Size.constant() != 0 && Size * Host.exact(Padded.Pitch) ==
                                      Bytes * Host.exact(Padded.Width.Value))
        Found.push_back({Made.Call, Pointer, Buffer, &Padded});
    }
  }
  return Found;
}

} // namespace cudalint
