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
#include <optional>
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
  void write(std::string &Text) { Out.write(llvm::StringRef(Text)); }
  void write(double &Real) { Out.write(Real); }
  template <WholeNumber T> void write(T &Whole) { Out.write(uint64_t(Whole)); }
  template <class T> void write(T &Struct) { Struct.fields(*this); }
  template <class T> void write(std::vector<T> &Items) {
    Out.writeArraySize(Items.size());
    for (T &Item : Items)
      write(Item);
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
  template <class T> void read(std::vector<T> &Items) {
    for (size_t Left = next(Type::Array) ? Last.Length : 0; Left && !Failed;
         --Left)
      read(Items.emplace_back());
  }

  llvm::msgpack::Reader In;
  llvm::msgpack::Object Last;
  bool Failed = false;
};

/// Reals keep the precision of a `float`.
template <class T> std::string serialise(T Value) {
  std::string Bytes;
  llvm::raw_string_ostream Stream(Bytes);
  ArchiveWriter Writer(Stream);
  Writer(Value);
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
