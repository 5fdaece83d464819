#include "tool/parse/precompiled/PausedParser.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/parse/precompiled/LeadingIncludes.h"
#include "tool/support/Paths.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace cudalint {

static Sema &makeSema(CompilerInstance &Compiler) {
  Compiler.createSema(TU_Complete, /*CompletionConsumer=*/nullptr);
  return Compiler.getSema();
}

std::string PausedParser::addPlaceholder(SourceFileSystem &Files) {
  std::string Path = joinPath(EmbeddedIncludeDir, "cudalint_unit");
  // No declaration ends with a number, and no recovery from an error stops at
  // one. So the parser rests on it only if the headers are complete.
  Files.addVirtualFile(Path, "0\n");
  return Path;
}

PausedParser::PausedParser(CompilerInstance &Compiler,
                           const Precompiled *Libraries)
    : Compiler(Compiler), Parser(Compiler.getPreprocessor(), makeSema(Compiler),
                                 Compiler.getFrontendOpts().SkipFunctionBodies),
      Evaluated(Compiler.getSema(),
                Sema::ExpressionEvaluationContext::PotentiallyEvaluated) {
  auto Watcher =
      std::make_unique<LeadingIncludes>(Compiler.getPreprocessor(), Libraries);
  Includes = Watcher.get();
  Compiler.getPreprocessor().addPPCallbacks(std::move(Watcher));
}

bool PausedParser::readDeclaration() {
  clang::Parser::DeclGroupPtrTy Declared;
  Parser.ParseTopLevelDecl(Declared, Imports);
  return !Declared ||
         Compiler.getASTConsumer().HandleTopLevelDecl(Declared.get());
}

bool PausedParser::readHeaders(ArrayRef<std::string> Headers) {
  Preprocessor &PP = Compiler.getPreprocessor();
  std::string Predefines = PP.getPredefines();
  for (const std::string &Header : Headers)
    Predefines += "\n#include " + Header + "\n";
  PP.setPredefines(std::move(Predefines));
  PP.EnterMainSourceFile();
  if (ExternalASTSource *External =
          Compiler.getASTContext().getExternalSource())
    External->StartTranslationUnit(&Compiler.getASTConsumer());
  Parser.Initialize();

  const SourceManager &Sources = Compiler.getSourceManager();
  const Token &Next = Parser.getCurToken();
  const DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
  // An error in the last declaration may be for want of what follows it.
  unsigned EarlierErrors = Diagnostics.getNumErrors();
  while (Next.isNot(tok::eof) &&
         !Sources.isWrittenInMainFile(Next.getLocation())) {
    EarlierErrors = Diagnostics.getNumErrors();
    if (!readDeclaration())
      return false;
  }
  // There is no current lexer if the parser has looked further ahead.
  if (Diagnostics.getNumErrors() != EarlierErrors ||
      Next.isNot(tok::numeric_constant) || !PP.getCurrentLexer())
    return false;
  Parser.ConsumeToken();
  return Includes->pause(Headers.size());
}

bool PausedParser::enter(StringRef File) {
  const InputKind Kind = Compiler.getFrontendOpts().Inputs.front().getKind();
  if (!Compiler.InitializeSourceManager({File, Kind}))
    return false;
  const SourceManager &Sources = Compiler.getSourceManager();
  const FileID Main = Sources.getMainFileID();
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(Main);
  Preprocessor &PP = Compiler.getPreprocessor();
  if (!Entry || !PP.markIncluded(*Entry) ||
      PP.EnterSourceFile(Main, /*Dir=*/nullptr, SourceLocation()))
    return false;
  Parser.ConsumeToken();
  return Includes->areMet();
}

void PausedParser::readRest() {
  while (Parser.getCurToken().isNot(tok::eof))
    if (!readDeclaration())
      return;
  // At the end, this instantiates what is pending.
  Parser.ParseTopLevelDecl();
  Compiler.getASTConsumer().HandleTranslationUnit(Compiler.getASTContext());
}

} // namespace cudalint
