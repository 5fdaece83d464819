#ifndef CUDALINT_RUNTIME_CAPTURE_ADDRESSMAP_H
#define CUDALINT_RUNTIME_CAPTURE_ADDRESSMAP_H

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace cudalint::verify {

/// An aligned word whose value is an address in an allocation.
struct FoundPointer {
  /// Where the word lies in the bytes that were searched.
  uint64_t At = 0;
  /// The allocation's address, and how far into it the word points.
  uint64_t Base = 0, Offset = 0;
};

/// Tells pointers from data by their value, as a conservative garbage collector
/// does. Recording and replay share it, so both see the same pointers.
class AddressMap {
public:
  /// Forgets the allocations that this one overlaps.
  void add(uint64_t Base, uint64_t Bytes);
  void remove(uint64_t Base) { Sizes.erase(Base); }
  uint64_t sizeOf(uint64_t Base) const { return Sizes.at(Base); }

  /// The allocation that holds an address, or else the one that ends there.
  std::optional<uint64_t> baseOf(uint64_t Address) const;
  std::vector<FoundPointer> pointersIn(std::string_view Bytes) const;

private:
  std::map<uint64_t, uint64_t> Sizes;
};

/// The little-endian word at an offset.
uint64_t wordAt(std::string_view Bytes, uint64_t Offset);

} // namespace cudalint::verify

#endif
