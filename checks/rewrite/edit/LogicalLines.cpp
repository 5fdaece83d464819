#include "checks/rewrite/edit/LogicalLines.h"
#include "checks/rewrite/edit/Editor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

std::vector<LogicalLine> linesOf(FileID File, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const std::vector<Token> Tokens = rawTokens(
      {Sources.getLocForStartOfFile(File), Sources.getLocForEndOfFile(File)},
      Context);
  std::vector<LogicalLine> Lines;
  int Depth = 0;
  for (size_t First = 0, End = 1; First < Tokens.size(); First = End++) {
    while (End < Tokens.size() && !Tokens[End].isAtStartOfLine())
      ++End;
    StringRef Name;
    if (Tokens[First].is(tok::hash) && First + 1 < End &&
        Tokens[First + 1].is(tok::raw_identifier))
      Name = Tokens[First + 1].getRawIdentifier();
    Depth += Name.starts_with("if") - (Name == "endif");
    Lines.push_back({Name,
                     Sources.getBufferData(File).slice(
                         Sources.getFileOffset(Tokens[First].getLocation()),
                         Sources.getFileOffset(Tokens[End - 1].getEndLoc())),
                     Depth, Tokens[First].getLocation()});
    if (!Name.empty())
      Lines.back().Operands =
          ArrayRef(Tokens).slice(First + 2, End - First - 2);
  }
  return Lines;
}

} // namespace cudalint
