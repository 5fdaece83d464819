#include "checks/rewrite/Placement.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

SourceLocation startOf(const Decl *Declaration) {
  const SourceManager &Sources =
      Declaration->getASTContext().getSourceManager();
  const Decl *Template = Declaration->getDescribedTemplate();
  SourceLocation Start = Sources.getExpansionLoc(
      (Template ? Template : Declaration)->getBeginLoc());
  for (const Attr *Attribute : Declaration->attrs())
    if (const SourceLocation At =
            Sources.getExpansionLoc(Attribute->getLocation());
        !Attribute->isInherited() && At.isValid() &&
        Sources.isWrittenInSameFile(At, Start))
      Start = std::min(Start, At);
  return Start;
}

SourceLocation aboveComments(SourceLocation Start,
                             const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedLoc(Start);
  const StringRef OwnLine =
      Sources.getBufferData(File).take_front(Offset).rtrim(" \t");
  if (!OwnLine.ends_with("\n"))
    return Start;
  StringRef Above = OwnLine;
  while (!Above.empty()) {
    size_t Line = Above.drop_back().rfind('\n') + 1;
    if (const StringRef Last = Above.substr(Line).trim();
        Last.ends_with("*/") && !Last.starts_with("//"))
      Line = Above.take_front(Above.rfind("/*")).rfind('\n') + 1;
    StringRef Text = Above.substr(Line);
    const bool OpensFile = Line == 0;
    Text.consume_front("\xEF\xBB\xBF");
    Text = Text.ltrim(" \t");
    // A line that looks like a comment may end a longer one.
    if (Text.starts_with("//") ? Text.contains("*/") : !Text.starts_with("/*"))
      break;
    // What opens a file is its licence or its summary, and stays on top.
    if (OpensFile)
      return Sources.getComposedLoc(File, OwnLine.size());
    Above = Above.take_front(Line);
  }
  return Sources.getComposedLoc(File, Above.size());
}

bool inSameBranch(SourceRange Between, bool MayNest,
                  const ASTContext &Context) {
  if (!Lexer::getSourceText(CharSourceRange::getCharRange(Between),
                            Context.getSourceManager(), Context.getLangOpts())
           .contains('#') &&
      Between.getBegin().isFileID() && Between.getEnd().isFileID())
    return true;
  const std::vector<Token> Tokens = rawTokens(Between, Context);
  int Depth = 0;
  for (const auto [Hash, Word] : llvm::zip(Tokens, llvm::drop_begin(Tokens))) {
    if (!Hash.is(tok::hash) || !Word.is(tok::raw_identifier))
      continue;
    const StringRef Directive = Word.getRawIdentifier();
    if (Depth == 0 && (Directive == "endif" || Directive.starts_with("el")))
      return false;
    Depth += Directive.starts_with("if") - (Directive == "endif");
  }
  return MayNest || Depth == 0;
}

static bool holdsDeviceCode(const Decl *D) {
  if (const FunctionDecl *Function = D->getAsFunction())
    return !Function->isImplicit() && !Function->hasAttr<CUDAHostAttr>() &&
           (Function->hasAttr<CUDAGlobalAttr>() ||
            Function->hasAttr<CUDADeviceAttr>());
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
    D = Template->getTemplatedDecl();
  const auto *Scope = dyn_cast<DeclContext>(D);
  return Scope && llvm::any_of(Scope->decls(), holdsDeviceCode);
}

/// The start of the file's first outermost declaration with device code that
/// is compiled whenever `Use` is. All fixes in a file so agree on one place.
static SourceLocation firstDeviceCode(SourceLocation Use,
                                      const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const FileID File = Sources.getFileID(Use);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls()) {
    if (!Sources.isInFileID(Sources.getExpansionLoc(D->getLocation()), File))
      continue;
    const SourceLocation Start = startOf(D);
    if (Sources.isInFileID(Start, File) && Start <= Use && holdsDeviceCode(D) &&
        inSameBranch({Start, Use}, true, Context))
      return Start;
  }
  return {};
}

std::optional<Edit> beforeDeviceCode(const FunctionDecl *User, std::string Text,
                                     Editor &Edits) {
  const ASTContext &Context = User->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Start =
      firstDeviceCode(Sources.getExpansionLoc(User->getLocation()), Context);
  if (Start.isInvalid()) {
    Edits.refuse("its file is included inside another declaration");
    return std::nullopt;
  }
  const SourceLocation At = aboveComments(Start, Sources);
  const auto [File, Offset] = Sources.getDecomposedLoc(At);
  if (Sources.getExpansionColumnNumber(At) > 1 &&
      Sources.getBufferData(File).take_front(Offset) != "\xEF\xBB\xBF")
    Text.insert(0, Edits.newline(At));
  return Edit{CharSourceRange::getCharRange(At, At), std::move(Text)};
}

bool hasGuardedBlock(StringRef Guard, const FunctionDecl *User) {
  const ASTContext &Context = User->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Use = Sources.getExpansionLoc(User->getLocation());
  const auto [File, Offset] = Sources.getDecomposedLoc(Use);
  const StringRef Before = Sources.getBufferData(File).take_front(Offset);
  const size_t End =
      Before.find("#endif", Before.rfind(("#define " + Guard).str()));
  return End != StringRef::npos &&
         inSameBranch({Sources.getComposedLoc(File, End + 1), Use}, true,
                      Context);
}

/// A function's source without comments and white space.
static std::string squeezed(StringRef Source) {
  std::string Tokens;
  for (const StringRef Line : llvm::split(Source, '\n'))
    llvm::copy_if(Line.split("//").first, std::back_inserter(Tokens),
                  [](char C) { return !llvm::isSpace(C); });
  return Tokens;
}

void addHelper(StringRef Name, StringRef Guard, StringRef Source,
               const FunctionDecl *Kernel, Editor &Edits) {
  ASTContext &Context = Kernel->getASTContext();
  const auto Existing =
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name));
  const bool IsGuarded = Context.Idents.get(Guard).hadMacroDefinition();
  if (IsGuarded && Existing.empty())
    return Edits.refuse(("the name '" + Guard + "' is taken").str());
  if (hasGuardedBlock(Guard, Kernel))
    return;
  if (!IsGuarded && !Existing.empty()) {
    const Decl *Found = *Existing.begin();
    if (squeezed(Edits.text(Found->getSourceRange())) != squeezed(Source) ||
        !Context.getSourceManager().isBeforeInTranslationUnit(
            Found->getLocation(), Kernel->getLocation()))
      Edits.refuse(("the name '" + Name + "' is taken").str());
    return;
  }

  const std::string Unit = Edits.indentationUnit(Kernel);
  const StringRef Newline = Edits.newline(Kernel->getLocation());
  std::string Text;
  const std::string Block = ("#ifndef " + Guard + "\n#define " + Guard + "\n" +
                             Source.trim('\n') + "\n#endif")
                                .str();
  for (StringRef Line : llvm::split(Block, '\n')) {
    while (Line.consume_front("  "))
      Text += Unit;
    Text += (Line + Newline).str();
  }
  if (const auto Made = beforeDeviceCode(Kernel, Text + Newline.str(), Edits))
    Edits.insertAt(Made->Range.getBegin(), Made->Text);
}

} // namespace cudalint
