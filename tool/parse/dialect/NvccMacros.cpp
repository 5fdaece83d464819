#include "tool/parse/dialect/NvccMacros.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

constexpr StringRef Names[] = {"__NVCC__", "__CUDACC_VER_MAJOR__",
                               "__CUDACC_VER_MINOR__", "__CUDACC_VER_BUILD__"};

class MacroSwitch : public PPCallbacks {
public:
  explicit MacroSwitch(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation Where, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    if (Kind == SrcMgr::C_User)
      show(Where);
    else if (PP.getSourceManager().getFileEntryRefForID(
                 PP.getSourceManager().getFileID(Where)))
      hide(Where);
  }

private:
  void hide(SourceLocation Where) {
    for (StringRef Name : Names) {
      IdentifierInfo *Macro = PP.getIdentifierInfo(Name);
      if (MacroInfo *Definition = PP.getMacroInfo(Macro)) {
        Hidden.emplace_back(Macro, Definition);
        PP.appendMacroDirective(Macro, new (PP.getPreprocessorAllocator())
                                           UndefMacroDirective(Where));
      }
    }
  }

  void show(SourceLocation Where) {
    for (auto [Macro, Definition] : Hidden)
      PP.appendDefMacroDirective(Macro, Definition, Where);
    Hidden.clear();
  }

  Preprocessor &PP;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> Hidden;
};

} // namespace

void hideNvccMacrosFromSystemHeaders(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<MacroSwitch>(PP));
}

} // namespace cudalint
