#include "tool/parse/PreprocessorLog.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudalint {
namespace {

constexpr StringRef PassMacro = "__CUDA_ARCH__";

class Recorder : public PPCallbacks {
public:
  Recorder(PreprocessorLog &Log, Preprocessor &PP)
      : Log(Log), PP(PP), Sources(PP.getSourceManager()) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && Kind == SrcMgr::C_User &&
        Sources.getFileEntryRefForID(File))
      Log.UserFiles.push_back(File);
  }

  bool FileNotFound(StringRef Name) override {
    if (!llvm::is_contained(Log.MissingHeaders, Name))
      Log.MissingHeaders.push_back(Name.str());
    return true;
  }

  void MacroDefined(const Token &Name, const MacroDirective *New) override {
    const auto *Old = dyn_cast_or_null<DefMacroDirective>(New->getPrevious());
    if (Old && !Sources.isInSystemHeader(Name.getLocation()) &&
        !Old->getInfo()->isIdenticalTo(*New->getMacroInfo(), PP,
                                       /*Syntactically=*/false))
      Log.RedefinedMacros.push_back(Name.getIdentifierInfo()->getName().str());
  }

  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override {
    Open.push_back(testsPass(Condition));
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    Open.push_back(Name.getIdentifierInfo()->getName() == PassMacro);
  }
  void Ifndef(SourceLocation Where, const Token &Name,
              const MacroDefinition &Definition) override {
    Ifdef(Where, Name, Definition);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind,
            SourceLocation) override {
    if (!Open.empty() && testsPass(Condition))
      Open.back() = true;
  }
  void Endif(SourceLocation Where, SourceLocation) override {
    LastEndif = Where;
    LastClosed = !Open.empty() && Open.pop_back_val();
  }

  // For a branch that ends at `#endif`, this comes after `Endif`.
  void SourceRangeSkipped(SourceRange Range, SourceLocation End) override {
    if (!Sources.isInSystemHeader(Range.getBegin()))
      Log.Skipped.push_back({Range, End == LastEndif
                                        ? LastClosed
                                        : !Open.empty() && Open.back()});
  }

private:
  bool testsPass(SourceRange Condition) const {
    return Lexer::getSourceText(Sources.getExpansionRange(Condition), Sources,
                                PP.getLangOpts())
        .contains(PassMacro);
  }

  PreprocessorLog &Log;
  Preprocessor &PP;
  const SourceManager &Sources;
  /// For each open conditional, whether it depends on the pass.
  SmallVector<bool> Open;
  SourceLocation LastEndif;
  bool LastClosed = false;
};

} // namespace

void PreprocessorLog::attachTo(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Recorder>(*this, PP));
}

} // namespace cudalint
