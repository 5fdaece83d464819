#include "checks/unchecked/DefineChecker.h"
#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/edit/Style.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudalint {
namespace {

/// The lines that the definition goes after: up to the last unconditional
/// include before any code, or else the include guard.
ArrayRef<LogicalLine> preambleOf(ArrayRef<LogicalLine> Lines) {
  const bool IsGuarded =
      Lines.size() > 2 && Lines[0].Directive == "ifndef" &&
      Lines[1].Directive == "define" &&
      llvm::all_of(Lines.drop_back(),
                   [](const LogicalLine &L) { return L.Depth > 0; });
  size_t Length = IsGuarded ? 2 : 0;
  for (size_t I = 0; I < Lines.size() && !Lines[I].Directive.empty(); ++I)
    if (Lines[I].Depth == (IsGuarded ? 1 : 0) &&
        (Lines[I].Directive == "include" || Lines[I].Directive == "endif" ||
         (Lines[I].Directive == "pragma" && Lines[I].Text.ends_with("once"))))
      Length = I + 1;
  return Lines.take_front(Length);
}

/// The offset of the line after some text and the comments behind it.
size_t nextLine(StringRef Buffer, StringRef Text) {
  size_t At = Text.end() - Buffer.begin();
  while (Buffer.substr(At).ltrim(" \t").starts_with("/*"))
    At = std::min(Buffer.find("*/", At), Buffer.size() - 2) + 2;
  return std::min(Buffer.find('\n', At), Buffer.size() - 1) + 1;
}

std::vector<std::string> definition(const NewChecker &New) {
  const bool HasText = !New.Describe.empty();
  const StringRef Print = New.MayNameGlobals ? "fprintf(" : "printf(";
  std::vector<std::string> Lines = {
      llvm::formatv("#define {0}(call)", New.Name),
      "  do {",
      llvm::formatv("    {0} status_ = (call);", New.Type),
      llvm::formatv("    if (status_ != {0}) {{", New.Success),
      llvm::formatv(R"(      {0}{1}"%s:%d: {2}\n", __FILE__, __LINE__,)", Print,
                    New.MayNameGlobals ? "stderr, " : "",
                    HasText ? "%s" : New.Type + " %d"),
      llvm::formatv("      {0}{1}(status_));", std::string(Print.size(), ' '),
                    HasText ? New.Describe : "(int)"),
      "      exit(EXIT_FAILURE);",
      "    }",
      "  } while (0)"};
  for (std::string &Continued : llvm::drop_end(Lines)) {
    Continued.resize(std::max<size_t>(Continued.size() + 1, 79), ' ');
    Continued += '\\';
  }
  return Lines;
}

} // namespace

void defineChecker(const NewChecker &New, FileID File, Editor &Edits) {
  const ASTContext &Context = Edits.context();
  const SourceManager &Sources = Context.getSourceManager();
  const StringRef Buffer = Sources.getBufferData(File);
  const ArrayRef<LogicalLine> Preamble = preambleOf(
      WrittenFile::at(Sources.getLocForStartOfFile(File), Context).lines());

  std::string Text;
  for (const StringRef Header : {"stdio", "stdlib"})
    if (llvm::none_of(Preamble, [&](const LogicalLine &L) {
          return L.Depth == Preamble.back().Depth &&
                 (L.Text.ends_with(("<" + Header + ".h>").str()) ||
                  L.Text.ends_with(("<c" + Header + ">").str()));
        }))
      Text += ("#include <" + Header + ".h>\n").str();
  Text += "\n" + llvm::join(definition(New), "\n") + "\n";

  const size_t AfterByteOrderMark = Buffer.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const size_t Offset = Preamble.empty()
                            ? AfterByteOrderMark
                            : nextLine(Buffer, Preamble.back().Text);
  const Style Look = Style::ofFile(Buffer);
  if (!Buffer.substr(Offset).starts_with(Look.Newline))
    Text += "\n";
  Edits.insertAt(Sources.getComposedLoc(File, Offset), Look.adapt(Text));
}

} // namespace cudalint
