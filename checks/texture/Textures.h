// Texture objects and texture references of both APIs, in one form.

#ifndef CUDALINT_CHECKS_TEXTURE_TEXTURES_H
#define CUDALINT_CHECKS_TEXTURE_TEXTURES_H

#include "checks/analysis/Program.h"
#include "checks/analysis/trace/KernelTrace.h"
#include "checks/texture/TexelFormat.h"
#include "checks/texture/TextureReferences.h"

namespace cudalint {

/// The values of both `cudaTextureAddressMode` and `CUaddress_mode`.
enum AddressMode : uint8_t { WrapMode, ClampMode, MirrorMode, BorderMode };

/// One setting of a texture.
struct Choice {
  /// Empty if it is not always the same.
  std::optional<int64_t> Value;
  /// Null if it is a default.
  const clang::Expr *Source = nullptr;

  static Choice of(Operand Given) { return {constantOf(Given), Given.Source}; }
  bool is(int64_t Wanted) const { return Value == Wanted; }
  bool isOn() const { return Value && *Value != 0; }
  bool isOff() const { return is(0); }
};

/// One creation of a texture object, or one binding of a reference.
struct Texture {
  /// Null for a reference that is not bound in view.
  const ApiCall *Call = nullptr;
  /// Null for an object.
  const clang::VarDecl *Reference = nullptr;
  bool IsDriver = false;
  TextureMemory Memory = TextureMemory::Unknown;
  std::optional<TexelFormat> Format;
  /// The axes that have an address mode. Zero if that is not known.
  unsigned Axes = 0;
  std::array<Choice, 3> Address;
  Choice LinearFilter, NormalizedCoordinates, NormalizedRead;
  /// For pitched memory.
  Operand Start, Width, Pitch;
  /// For linear memory.
  Operand Bytes;
  /// The call that made its array, if that lacks the flag for `tex2Dgather`.
  const ApiCall *WithoutGather = nullptr;
};

/// A format, and the call that needs it to be a supported one.
struct FormatUse {
  const ApiCall *Call = nullptr;
  TexelFormat Format;
};

/// A fetch from a texture that the launch identifies.
struct TextureRead {
  const Texture *From = nullptr;
  const Kernel *Reader = nullptr;
  const Fetch *Made = nullptr;
};

/// What damaged functions take part in is left out.
struct Textures {
  std::deque<Texture> All;
  std::vector<FormatUse> Formats;
  std::vector<TextureRead> Reads;
  /// The fetches whose texture some launch leaves open.
  llvm::DenseSet<const Fetch *> Unidentified;
};

Textures findTextures(Program &Unit);

/// Whether a call's arguments come from code without errors.
bool isSound(const ApiCall &Call, const Index &Functions);

// The stages of `findTextures`.

/// What an array was allocated with, by its handle.
struct ArrayShape {
  std::optional<TexelFormat> Format;
  unsigned Axes = 0;
  const ApiCall *WithoutGather = nullptr;
};
using ArrayShapes = llvm::DenseMap<const Term *, ArrayShape>;

/// Sets what the `CU_TRSF_` flags decide. The format must be set first.
void applyDriverFlags(Texture &Made, Choice Flags);
void addReferences(Program &Unit, const ArrayShapes &Arrays, Textures &Into);
void addDriverReferences(Program &Unit, const ArrayShapes &Arrays,
                         Textures &Into);
void addReads(Program &Unit, Textures &Into);

} // namespace cudalint

#endif
