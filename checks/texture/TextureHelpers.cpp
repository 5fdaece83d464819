#include "checks/texture/TextureHelpers.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

static constexpr llvm::StringLiteral Source =
#include "checks/texture/TextureObjects.cuh.inc"
    ;

std::string TextureHelpers::name(StringRef Wanted) {
  std::string &Name = Names[Wanted];
  for (unsigned Number = 1;
       Name.empty() || Context.Idents.find(Name) != Context.Idents.end();
       ++Number)
    Name = Wanted.str() + (Number > 1 ? std::to_string(Number) : "");
  return Name;
}

std::string TextureHelpers::unbind() { return name("unbindTextureObject"); }

std::string TextureHelpers::bindSurface() { return name("bindSurfaceObject"); }

std::string TextureHelpers::bind(TextureMemory Memory) {
  unbind();
  name("bindTextureObject");
  // In the order of `TextureMemory`.
  static constexpr llvm::StringLiteral Binders[] = {
      "", "bindArrayTexture", "bindMipmappedTexture", "bindLinearTexture",
      "bindPitchedTexture"};
  assert(Memory != TextureMemory::Unknown);
  return name(Binders[static_cast<unsigned>(Memory)]);
}

std::string TextureHelpers::definitions(const Style &Look) const {
  std::string Needed;
  for (const StringRef Function : llvm::split(Source.rtrim(), "\n\n"))
    if (Names.contains(
            Function.split("static cudaError_t ").second.split('(').first))
      Needed += ("\n\n" + Function).str();
  return Look.adapt(Needed, [&](StringRef Word) {
    return Names.contains(Word) ? Names.lookup(Word) : Word.str();
  });
}

} // namespace cudalint
