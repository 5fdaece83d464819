// Plain data to bytes and back, as MessagePack. Strings may hold any bytes.
//
// A struct takes part by listing its members:
//
//   void fields(auto &Visit) { Visit(File, Line); }

#ifndef CUDALINT_TOOL_SUPPORT_ARCHIVE_H
#define CUDALINT_TOOL_SUPPORT_ARCHIVE_H

#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

namespace cudalint {

template <class T>
concept WholeNumber = std::is_integral_v<T> || std::is_enum_v<T>;

class ArchiveWriter {
public:
  explicit ArchiveWriter(llvm::raw_ostream &Stream) : Out(Stream) {}
  void operator()(auto &...Values) { (write(Values), ...); }

private:
  template <class T> void write(T &Value) {
    if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      Out.write(llvm::StringRef(Value));
    } else if constexpr (std::is_floating_point_v<T>) {
      Out.write(Value);
    } else if constexpr (WholeNumber<T>) {
      Out.write(uint64_t(Value));
    } else if constexpr (requires { Value.fields(*this); }) {
      Value.fields(*this);
    } else if constexpr (requires { Value.second; }) {
      (*this)(Value.first, Value.second);
    } else {
      Out.writeArraySize(Value.size());
      for (auto &Item : Value)
        write(Item);
    }
  }

  llvm::msgpack::Writer Out;
};

class ArchiveReader {
public:
  explicit ArchiveReader(llvm::StringRef Bytes) : In(Bytes) {}
  void operator()(auto &...Values) { (read(Values), ...); }
  bool failed() const { return Failed; }

private:
  using Type = llvm::msgpack::Type;

  bool next(Type Wanted) {
    Failed = Failed ||
             !llvm::expectedToOptional(In.read(Last)).value_or(false) ||
             Last.Kind != Wanted;
    return !Failed;
  }
  void read(std::string &Text) {
    if (next(Type::String))
      Text = Last.Raw;
  }
  void read(double &Real) {
    if (next(Type::Float))
      Real = Last.Float;
  }
  template <WholeNumber T> void read(T &Whole) {
    if (next(Type::UInt))
      Whole = T(Last.UInt);
  }
  template <class T> void read(T &Struct) { Struct.fields(*this); }
  template <class A, class B> void read(std::pair<A, B> &Both) {
    (*this)(Both.first, Both.second);
  }
  template <class T> void read(std::vector<T> &Items) {
    Items.clear();
    for (size_t Left = next(Type::Array) ? Last.Length : 0; Left && !Failed;
         --Left)
      read(Items.emplace_back());
  }
  template <class T> void read(std::set<T> &Items) { readAs<T>(Items); }
  template <class K, class V> void read(std::map<K, V> &Items) {
    readAs<std::pair<K, V>>(Items);
  }
  template <class Item> void readAs(auto &Items) {
    std::vector<Item> List;
    read(List);
    Items = {List.begin(), List.end()};
  }

  llvm::msgpack::Reader In;
  llvm::msgpack::Object Last;
  bool Failed = false;
};

/// Reals keep the precision of a `float`.
std::string serialise(auto... Values) {
  std::string Bytes;
  llvm::raw_string_ostream Stream(Bytes);
  ArchiveWriter Writer(Stream);
  Writer(Values...);
  return Bytes;
}

/// Gives nothing if the bytes are cut short or are not a `T`.
template <class T> std::optional<T> deserialise(llvm::StringRef Bytes) {
  T Value;
  ArchiveReader Reader(Bytes);
  Reader(Value);
  if (Reader.failed())
    return std::nullopt;
  return Value;
}

} // namespace cudalint

#endif
