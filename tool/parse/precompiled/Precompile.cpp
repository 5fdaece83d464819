// An entry has four parts, each behind its size in 8 bytes: the header, its
// probes, its includes, and the sorted 4-byte hashes of its words.

#include "tool/parse/precompiled/Precompile.h"
#include "tool/parse/dialect/NvccMacros.h"
#include "tool/parse/precompiled/FileProbes.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"
#include <set>

using namespace clang;
using llvm::support::ulittle32_t;

namespace cudalint {
namespace {

constexpr size_t PartCount = 4;
/// Sets the name of a macro that is defined apart from a plain word.
constexpr StringRef Definition = "#";

struct Vocabulary {
  std::set<std::string> Includes;
  std::set<uint32_t> Words;
};

class Listener : public PPCallbacks {
public:
  explicit Listener(Vocabulary &Seen) : Seen(Seen) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (IsAngled)
      Seen.Includes.insert(Name.str());
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    Seen.Words.insert(
        hashContents((Definition + Name.getIdentifierInfo()->getName()).str()));
  }

private:
  Vocabulary &Seen;
};

/// Writes a header that leaves nothing to do at the end of each unit.
class Writer : public PCHGenerator {
public:
  // The probes tell whether an input changed, so Clang must not go by times.
  Writer(CompilerInstance &Compiler, std::shared_ptr<PCHBuffer> Into,
         Vocabulary &Seen)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     /*OutputFile=*/"", /*isysroot=*/"", std::move(Into),
                     Compiler.getCodeGenOpts(), /*Extensions=*/{},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Seen(Seen) {
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    for (const auto &Identifier : Context.Idents)
      Seen.Words.insert(hashContents(Identifier.getKey()));
    // Each unit would load all these functions, to find no error in them.
    Compiler.getSema().DeclsToCheckForDeferredDiags.clear();
    // And all these, to warn of none.
    auto &Unused = Compiler.getSema().UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  CompilerInstance &Compiler;
  Vocabulary &Seen;
};

struct WriteAction : ASTFrontendAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<Listener>(Seen));
    if (!Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty())
      hideNvccMacrosFromSystemHeaders(PP);
    return std::make_unique<Writer>(Compiler, Written, Seen);
  }
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Compiler.getLangOpts().CompilingPCH = true;
    return true;
  }

  std::shared_ptr<PCHBuffer> Written = std::make_shared<PCHBuffer>();
  Vocabulary Seen;
};

} // namespace

std::string Precompiled::build(CompilerInstance &Compiler,
                               IntrusiveRefCntPtr<SourceFileSystem> Files) {
  FileProbes Probes;
  Compiler.setVirtualFileSystem(Probes.watch(std::move(Files)));
  Compiler.getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  WriteAction Action;
  if (!Compiler.ExecuteAction(Action) || !Action.Written->IsComplete)
    Action.Written->Data.clear();

  std::string Entry;
  llvm::raw_string_ostream Out(Entry);
  auto Add = [&](StringRef Part) {
    llvm::support::endian::write<uint64_t>(Out, Part.size(),
                                           llvm::endianness::little);
    Out << Part;
  };
  Add({Action.Written->Data.data(), Action.Written->Data.size()});
  Add(Probes.serialise());
  Add(llvm::join(Action.Seen.Includes, "\n"));
  std::vector<ulittle32_t> Words(Action.Seen.Words.begin(),
                                 Action.Seen.Words.end());
  Add({reinterpret_cast<const char *>(Words.data()),
       Words.size() * sizeof(ulittle32_t)});
  return Entry;
}

std::optional<Precompiled> Precompiled::unpack(CacheEntry Entry) {
  Precompiled Result;
  for (StringRef Rest = Entry.Bytes; Rest.size() >= sizeof(uint64_t);) {
    uint64_t Size = llvm::support::endian::read64le(Rest.data());
    Rest = Rest.drop_front(sizeof(uint64_t));
    Result.Parts.push_back(Rest.take_front(Size));
    Rest = Rest.substr(Size);
  }
  if (Result.Parts.size() != PartCount)
    return std::nullopt;
  Result.Storage = std::move(Entry.Storage);
  return Result;
}

std::vector<StringRef> Precompiled::includes() const {
  SmallVector<StringRef> Names;
  llvm::SplitString(Parts[2], Names, "\n");
  return {Names.begin(), Names.end()};
}

bool Precompiled::mentions(StringRef Word) const {
  ArrayRef Words(reinterpret_cast<const ulittle32_t *>(Parts[3].data()),
                 Parts[3].size() / sizeof(ulittle32_t));
  return std::binary_search(Words.begin(), Words.end(),
                            uint32_t(hashContents(Word)));
}

bool Precompiled::defines(StringRef Macro) const {
  return mentions((Definition + Macro).str());
}

} // namespace cudalint
