#include "runtime/inputs/Hazards.h"
#include "runtime/base/Text.h"

namespace cudalint::verify {

void Hazards::checkPairs(unsigned Lower, unsigned Upper, int64_t Shift) {
  // An unrolled loop repeats its accesses.
  std::set<std::pair<const Footprint *, const Footprint *>> Compared;
  for (const Access &A : K.Accesses)
    for (const Access &B : K.Accesses) {
      if (A.Target != Lower || B.Target != Upper || !(A.Writes || B.Writes) ||
          (A.Atomic && B.Atomic))
        continue;
      const Footprint &First = Touched.of(A), &Second = Touched.of(B);
      if (Compared.emplace(&First, &Second).second &&
          collide(First, Second, Shift))
        throw Error("the original may race");
    }
}

void Hazards::checkBuffers() {
  if (K.Limits->Untraced)
    throw Error("not all of the original's accesses are known");
  for (unsigned I = 0; I < K.Buffers.size(); ++I) {
    if (!K.Buffers[I].Symbol.empty() && P.Buffers[I].ExceedsHost)
      throw Error("the original may overrun '{}'", K.Buffers[I].Name);
    checkPairs(I, I, 0);
  }
}

void Hazards::checkOverlap(unsigned Lower, unsigned Upper, int64_t Shift) {
  checkBuffers();
  checkPairs(Lower, Upper, Shift);
}

void Hazards::checkBounds(const OwnArray &Array) {
  int64_t Bytes = Array.Bytes.value_or(P.Launch.SharedBytes);
  for (const Access &A : Array.Accesses)
    for (const Stretch &S : Touched.of(A, true)) {
      int64_t Origin = S.Thread / P.Launch.threadsInBlock() * BlockSpacing;
      if (S.Begin < Origin || S.End - Origin > Bytes)
        throw Error("the original may overrun a {} array",
                    Array.Shared ? "shared" : "local");
    }
}

void Hazards::checkWritten(const OwnArray &Array) {
  Footprint Stores, Written;
  for (const Access &A : Array.Accesses)
    if (!A.Reads)
      std::ranges::copy(Touched.of(A, true), std::back_inserter(Stores));
  std::ranges::sort(Stores, {}, &Stretch::Begin);
  for (const Stretch &S : Stores)
    if (!Written.empty() && S.Begin <= Written.back().End)
      Written.back().End = std::max(Written.back().End, S.End);
    else
      Written.push_back(S);

  for (const Access &A : Array.Accesses)
    for (const Stretch &S : Touched.of(A, true))
      if (auto Next =
              std::ranges::upper_bound(Written, S.Begin, {}, &Stretch::Begin);
          Next == Written.begin() || Next[-1].End < S.End)
        throw Error("the original may read shared memory that it has not set");
}

std::set<Hazards::Exchange> Hazards::checkArrays() {
  std::set<Exchange> Exchanges;
  for (const OwnArray &Array : K.Limits->Arrays) {
    checkBounds(Array);
    if (!Array.Shared)
      continue;
    checkWritten(Array);
    for (const Access &A : Array.Accesses)
      for (const Access &B : Array.Accesses)
        if (A.Writes && collide(Touched.of(A, true), Touched.of(B, true)))
          Exchanges.emplace(&A, &B);
  }
  return Exchanges;
}

} // namespace cudalint::verify
