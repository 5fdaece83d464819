#include "runtime/capture/AddressMap.h"
#include <cstring>

namespace cudalint::verify {

uint64_t wordAt(std::string_view Bytes, uint64_t Offset) {
  uint64_t Word = 0;
  std::memcpy(&Word, Bytes.data() + Offset, sizeof Word);
  return Word;
}

void AddressMap::add(uint64_t Base, uint64_t Bytes) {
  if (Bytes == 0)
    return;
  if (auto Earlier = baseOf(Base);
      Earlier && *Earlier + sizeOf(*Earlier) > Base)
    remove(*Earlier);
  Sizes.erase(Sizes.lower_bound(Base), Sizes.lower_bound(Base + Bytes));
  Sizes[Base] = Bytes;
}

std::optional<uint64_t> AddressMap::baseOf(uint64_t Address) const {
  auto After = Sizes.upper_bound(Address);
  if (After == Sizes.begin())
    return std::nullopt;
  auto [Base, Bytes] = *--After;
  return Address - Base <= Bytes ? std::optional(Base) : std::nullopt;
}

std::vector<FoundPointer> AddressMap::pointersIn(std::string_view Bytes) const {
  std::vector<FoundPointer> Found;
  if (Sizes.empty())
    return Found;
  uint64_t Lowest = Sizes.begin()->first;
  uint64_t Highest = Sizes.rbegin()->first + Sizes.rbegin()->second;
  for (uint64_t At = 0, Size = Bytes.size(); At + 8 <= Size; At += 8)
    if (uint64_t Word = wordAt(Bytes, At); Word >= Lowest && Word <= Highest)
      if (std::optional<uint64_t> Base = baseOf(Word))
        Found.push_back({At, *Base, Word - *Base});
  return Found;
}

} // namespace cudalint::verify
