#include "runtime/compile/SourceCopies.h"
#include <utility>

namespace cudalint::verify {
namespace {

constexpr std::string_view Texture = "texture";

/// The next `texture` that is a whole word at the head of a declaration.
size_t findTextureType(std::string_view Source, size_t From) {
  for (size_t At = Source.find(Texture, From); At != Source.npos;
       At = Source.find(Texture, At + 1)) {
    size_t Next = Source.find_first_not_of(" \t", At + Texture.size());
    std::string_view Before = Source.substr(0, At);
    Before.remove_prefix(Before.find_last_of("\n;") + 1);
    Before.remove_prefix(
        std::min(Before.find_first_not_of(" \t"), Before.size()));
    if (Next != Source.npos && Source[Next] == '<' &&
        (Before.empty() || Before == "static " || Before == "extern "))
      return At;
  }
  return Source.npos;
}

/// TextureReferences.cuh has what the declarations become.
void writeSource(const fs::path &File, std::string Source) {
  for (size_t At = 0; (At = findTextureType(Source, At)) != Source.npos;)
    Source.replace(At, Texture.size(), "CUDALINT_TEXTURE");
  writeFile(File, Source);
}

} // namespace

bool declaresTextures(const std::string &Source) {
  return findTextureType(Source, 0) != Source.npos;
}

SourceCopies::Loan SourceCopies::borrow(const FileSet &Sources,
                                        const FileSet &Overlay) {
  std::shared_ptr<Folder> Own;
  if (std::scoped_lock Held(Lock); Idle.contains(&Sources))
    Own = Idle.extract(&Sources).mapped();
  if (!Own) {
    Own = std::make_shared<Folder>();
    for (const auto &[Path, Content] : Sources)
      Own->Replaced.push_back(Path);
  }
  fs::path Top = Own->Scratch.path() / "sources";
  for (const std::string &Path : std::exchange(Own->Replaced, {}))
    writeSource(Top / Path, Sources.at(Path));
  for (const auto &[Path, Content] : Overlay) {
    writeSource(Top / Path, Content);
    Own->Replaced.push_back(Path);
  }
  return {&Own->Scratch, [this, Own, Of = &Sources](const ScratchDirectory *) {
            std::scoped_lock Held(Lock);
            Idle.emplace(Of, Own);
          }};
}

} // namespace cudalint::verify
