#include "checks/Catalog.h"
#include "tool/fix/EditSet.h"
#include "tool/merge/Rank.h"
#include "tool/merge/Summary.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/output/SourceText.h"
#include "tool/support/Paths.h"
#include "tool/verify/Bundle.h"
#include "toolkit/Version.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace cudalint {
namespace {

constexpr StringLiteral Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";
constexpr StringLiteral RootId = "%SRCROOT%";
/// Code scanning shows no more than this.
constexpr size_t MaxRelatedLocations = 100;

/// In a message, braces mark placeholders and square brackets mark links.
std::string escaped(StringRef Text) {
  std::string Result;
  for (const char C : asUtf8(Text)) {
    if (C == '{' || C == '}')
      Result += C;
    else if (C == '[' || C == ']' || C == '\\')
      Result += '\\';
    Result += C;
  }
  return Result;
}

Object message(StringRef Text) { return Object{{"text", escaped(Text)}}; }

std::string asUri(StringRef Path) {
  return percentEncoded(Path, [](char C) {
    return !isAlnum(C) && !StringRef("/-._~").contains(C);
  });
}

Object rule(const Check &C) {
  static constexpr StringLiteral Tags[] = {"correctness", "reliability",
                                           "performance"};
  std::string Name;
  for (const StringRef Word : split(C.Name, '-'))
    Name += toUpper(Word.front()) + Word.drop_front().str();
  const std::string Summary =
      toUpper(C.Summary.front()) + C.Summary.drop_front().str() + ".";
  const auto Help = [&](StringRef Quote) {
    return (C.Help + "\n\nTo accept a finding, put " + Quote + "// NOLINT(" +
            C.Name + ")" + Quote + " on its line.")
        .str();
  };
  return Object{
      {"id", C.Name},
      {"name", Name},
      {"shortDescription", message(Summary)},
      {"fullDescription", message(C.Help)},
      {"help", Object{{"text", Help("")}, {"markdown", Help("`")}}},
      {"defaultConfiguration",
       Object{{"enabled", C.OnByDefault}, {"level", "warning"}}},
      {"properties", Object{{"tags", Array{"cuda", Tags[size_t(C.About)]}}}}};
}

/// What a baseline knows the finding's first site by, less the file.
std::string fingerprint(const FindingResult &F) {
  const Site &S = F.Sites.front();
  const std::string Key = F.Check + '\0' + S.Function + '\0' + S.Code;
  return sha256(Key).substr(0, 16) + ":" + std::to_string(S.Twins + 1);
}

class SarifWriter {
public:
  explicit SarifWriter(StringRef Root) : Root(Root) {}

  Object run(const Report &R, bool AllowIncomplete) {
    // In SARIF, a notification of level `error` says that the run failed, too.
    const bool Succeeded = R.isComplete() || AllowIncomplete;
    Array Rules, Results, Notifications;
    for (const Check &C : allChecks())
      Rules.push_back(rule(C));
    for (const ReportedFinding &F : R.Findings)
      Results.push_back(result(F));
    for (const Trouble &T : troublesOf(R))
      Notifications.push_back(
          Object{{"level", T.LeavesGap && !Succeeded ? "error" : "warning"},
                 {"message", message(T.Message)},
                 {"locations", Array{location(T.Where)}}});
    return Object{
        {"tool", Object{{"driver", Object{{"name", "cuda-access-lint"},
                                          {"semanticVersion",
                                           StringRef(toolkit::Version)},
                                          {"rules", std::move(Rules)}}}}},
        {"invocations", Array{Object{{"executionSuccessful", Succeeded},
                                     {"toolExecutionNotifications",
                                      std::move(Notifications)}}}},
        {"originalUriBaseIds",
         Object{
             {RootId, Object{{"uri", "file://" + asUri(joinPath(Root, ""))}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"results", std::move(Results)}};
  }

private:
  Object artifact(StringRef File) const {
    if (!isUnder(File, Root))
      return Object{{"uri", "file://" + asUri(File)}};
    return Object{{"uri", asUri(relativeTo(File, Root))},
                  {"uriBaseId", RootId}};
  }

  Object region(StringRef File, size_t Offset, size_t Length) {
    const TextPosition Start = Texts[File].positionOf(Offset);
    const TextPosition End = Texts[File].positionOf(Offset + Length);
    return Object{{"startLine", Start.Line},
                  {"startColumn", Start.Column},
                  {"endLine", End.Line},
                  {"endColumn", End.Column}};
  }

  /// Without a length, the region runs to the end of the line.
  Object location(const Place &Where, size_t Length = 0) {
    Object Physical{{"artifactLocation", artifact(Where.File)}};
    if (Where.Line != 0) {
      Object Region = region(Where.File, Where.Offset, Length);
      if (Length == 0)
        Region.erase("endColumn");
      Physical["region"] = std::move(Region);
    }
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  Object fix(const FixResult &Fix) {
    Array Changes;
    for (const auto &[File, Edits] : EditSet(Fix.Edits).replacements()) {
      Array Replacements;
      for (const clang::tooling::Replacement &E : Edits)
        Replacements.push_back(Object{
            {"deletedRegion", region(File, E.getOffset(), E.getLength())},
            {"insertedContent",
             Object{{"text", E.getReplacementText().str()}}}});
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    }
    return Object{{"description", message(describe(Fix))},
                  {"artifactChanges", std::move(Changes)},
                  {"properties",
                   Object{{"rewrite", Fix.Rewrite}, {"safe", Fix.isSafe()}}}};
  }

  static bool canBeApplied(const FixResult &Fix) {
    return Fix.When != Applies::Never && !Fix.Edits.empty() &&
           all_of(Fix.Edits,
                  [](const FileEdit &E) { return json::isUTF8(E.Text); });
  }

  Object result(const ReportedFinding &F) {
    // Code scanning shows a related location only if the message links to it.
    std::string Text = escaped(F.Message);
    Array Related;
    for (const Remark &Note :
         ArrayRef(F.Notes).take_front(MaxRelatedLocations)) {
      Object Location =
          location(Note.Where.File.empty() ? F.Where : Note.Where);
      Location["id"] = Related.size() + 1;
      Location["message"] = message(Note.Message);
      Related.push_back(std::move(Location));
      Text += formatv("\n[{0}]({1})", escaped(Note.Message), Related.size());
    }
    Array Fixes;
    for (const FixResult &Fix : F.Fixes)
      if (canBeApplied(Fix))
        Fixes.push_back(fix(Fix));

    const Site &First = F.Sites.front();
    Object Location = location(First, First.Length);
    if (!First.Function.empty())
      Location["logicalLocations"] =
          Array{Object{{"fullyQualifiedName", asUtf8(First.Function)},
                       {"kind", "function"}}};
    Object Result{
        {"ruleId", F.Check},
        {"ruleIndex", findCheck(F.Check) - allChecks().begin()},
        {"level", F.IsError                   ? "error"
                  : F.Matters == Impact::High ? "warning"
                                              : "note"},
        {"rank", priorityOf(F)},
        {"message", Object{{"text", Text}}},
        {"locations", Array{std::move(Location)}},
        {"relatedLocations", std::move(Related)},
        {"fixes", std::move(Fixes)},
        {"partialFingerprints", Object{{"primaryLocationLineHash",
                                        Texts[First.File].lineHash(First.Line)},
                                       {"cudaAccessSite/v1", fingerprint(F)}}}};
    if (F.Cost != 0)
      Result["properties"] = Object{{"cost", F.Cost}};
    return Result;
  }

  StringRef Root;
  SourceTexts Texts;
};

} // namespace

void printSarif(const Report &R, StringRef Root, bool AllowIncomplete,
                raw_ostream &Out) {
  json::OStream J(Out, /*IndentSize=*/2);
  J.object([&] {
    J.attribute("$schema", Schema);
    J.attribute("version", "2.1.0");
    J.attributeArray(
        "runs", [&] { J.value(SarifWriter(Root).run(R, AllowIncomplete)); });
  });
  Out << '\n';
}

} // namespace cudalint
