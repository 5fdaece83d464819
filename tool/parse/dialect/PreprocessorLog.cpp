#include "tool/parse/dialect/PreprocessorLog.h"
#include "tool/load/text/RawTokens.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {
namespace {

constexpr StringRef PassMacro = "__CUDA_ARCH__";

constexpr StringRef NoMacros[] = {"defined", "true", "false",
                                  "and",     "or",   "not"};

/// A directive from its name on, with the lines that continue it.
StringRef directiveAt(SourceLocation Name, const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Name);
  const StringRef Rest = Sources.getBufferData(File).drop_front(Offset);
  size_t End = Rest.find('\n');
  while (End != StringRef::npos &&
         Rest.take_front(End).rtrim().ends_with("\\") &&
         !Rest.take_front(End).rtrim('\r').ends_with("\n"))
    End = Rest.find('\n', End + 1);
  return Rest.take_front(End);
}

std::string onOneLine(StringRef Directive) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Directive.split("//").first.split("/*").first, Words,
                    " \t\r\n\\");
  return "#" + llvm::join(Words, " ");
}

struct MissingInclude {
  std::string Name;
  bool IsAngled = false;

  /// The project's own header may define anything. A library's is not what
  /// sets a switch such as `#ifdef VERBOSE`, unless it is named for that.
  bool mayDefine(StringRef Macro, bool IsValueNeeded) const {
    if (!IsAngled || IsValueNeeded)
      return true;
    const std::string Path = StringRef(Name).rsplit('.').first.lower();
    SmallVector<StringRef> Words;
    llvm::SplitString(Path, Words, "/_-");
    return StringRef(Path).contains("conf") || Macro.starts_with("HAVE_") ||
           any_of(Words, [&](StringRef Word) {
             return Word.size() > 1 && Macro.contains_insensitive(Word);
           });
  }
};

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
    if (const auto *Reader = static_cast<Lexer *>(PP.getCurrentFileLexer());
        Reader && !Sources.isInSystemHeader(Reader->getFileLoc()))
      Missing.push_back({Name.str(), !Reader->getBuffer().contains(
                                         ("\"" + Name + "\"").str())});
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

  void If(SourceLocation Where, SourceRange, ConditionValueKind) override {
    addTest(Open.emplace_back(), Where);
  }
  void Ifdef(SourceLocation Where, const Token &,
             const MacroDefinition &) override {
    addTest(Open.emplace_back(), Where);
  }
  void Ifndef(SourceLocation Where, const Token &,
              const MacroDefinition &) override {
    addTest(Open.emplace_back(), Where);
  }
  void Elif(SourceLocation Where, SourceRange, ConditionValueKind,
            SourceLocation) override {
    if (!Open.empty())
      addTest(Open.back(), Where);
  }
  void Endif(SourceLocation Where, SourceLocation) override {
    LastEndif = Where;
    LastClosed = Open.empty() ? Conditional() : Open.pop_back_val();
  }

  // For a branch that ends at `#endif`, this comes after `Endif`.
  void SourceRangeSkipped(SourceRange Range, SourceLocation End) override {
    if (!Sources.isInSystemHeader(Range.getBegin()))
      Log.Skipped.push_back(
          {End == LastEndif || Open.empty() ? LastClosed : Open.back(), Range});
  }

private:
  void addTest(Conditional &To, SourceLocation Where) {
    if (Sources.isInSystemHeader(Where))
      return;
    const StringRef Line = directiveAt(Where, Sources);
    To.Text += (To.Text.empty() ? "" : ", ") + onOneLine(Line);
    To.Tests.emplace_back(Where, Where.getLocWithOffset(int(Line.size())));
    To.DependsOnPass |= Line.contains(PassMacro);
    forEachRawStatement(Line, [&](ArrayRef<RawToken> Tokens) {
      for (size_t I = 1; I < Tokens.size(); ++I) {
        const StringRef Word = Tokens[I].Text;
        if (!Tokens[I].isWord() || llvm::is_contained(NoMacros, Word))
          continue;
        To.TestsMacro = true;
        const bool IsSwitch = Tokens[0].Text.ends_with("def") ||
                              Tokens[I - 1].Text == "defined" ||
                              (I > 1 && Tokens[I - 2].Text == "defined");
        blameHeader(To, Word, !IsSwitch);
        if (Word.starts_with("__has_"))
          I += Tokens.drop_front(I)
                   .take_until([](auto &T) { return T.is(tok::r_paren); })
                   .size();
      }
    });
  }

  void blameHeader(Conditional &To, StringRef Macro, bool IsValueNeeded,
                   unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 2;
    // The compiler defines the names that are reserved to it.
    if (Missing.empty() || Macro.starts_with("_") || Macro == "NDEBUG" ||
        llvm::is_contained(NoMacros, Macro))
      return;
    const MacroInfo *Meaning = PP.getMacroInfo(PP.getIdentifierInfo(Macro));
    if (!Meaning) {
      for (const MissingInclude &Header : Missing)
        if (Header.mayDefine(Macro, IsValueNeeded))
          To.MissingHeader = Header.Name;
    } else if (IsValueNeeded && Meaning->isObjectLike() && Depth < MaxDepth) {
      for (const Token &T : Meaning->tokens())
        if (const IdentifierInfo *Inner = T.getIdentifierInfo())
          blameHeader(To, Inner->getName(), IsValueNeeded, Depth + 1);
    }
  }

  PreprocessorLog &Log;
  Preprocessor &PP;
  const SourceManager &Sources;
  std::vector<MissingInclude> Missing;
  SmallVector<Conditional, 0> Open;
  SourceLocation LastEndif;
  Conditional LastClosed;
};

} // namespace

void PreprocessorLog::attachTo(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Recorder>(*this, PP));
}

} // namespace cudalint
