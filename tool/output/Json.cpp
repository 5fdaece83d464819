#include "llvm/Support/JSON.h"
#include "tool/merge/Summary.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr int FormatVersion = 1;
constexpr StringRef StatusNames[] = {"parsed", "recovered", "failed"};

class JsonPrinter {
public:
  JsonPrinter(bool Explain, raw_ostream &Out)
      : Explain(Explain), J(Out, /*IndentSize=*/2) {}

  void print(const Report &R) {
    J.object([&] {
      J.attribute("version", FormatVersion);
      list("findings", R.Findings);
      list("files", R.Files);
      J.attributeArray("notAnalysed", [&] {
        gaps(R.KernelGaps, "kernel");
        gaps(R.HostGaps, "function");
      });
      list("inactive", R.InactiveKernels);
      list("inactiveFunctions", R.InactiveFunctions);
      list("warnings", R.Warnings);
      if (Explain)
        list("kernels", R.Kernels);
      J.attributeObject("summary", [&] { summary(R); });
    });
  }

private:
  void summary(const Report &R) {
    J.attribute("kernels", R.AnalysedKernels);
    J.attribute("kernelsNotAnalysed", R.KernelGaps.size());
    J.attribute("kernelsInactive", R.InactiveKernels.size());
    J.attribute("functionsNotAnalysed", R.HostGaps.size());
    J.attribute("accesses", R.Accesses);
    J.attribute("accessesNotPredicted", R.UnpredictedAccesses);
    members(tallyAll(R));
    J.attributeObject("checks", [&] {
      for (const auto &[Check, T] : tallyByCheck(R))
        J.attributeObject(Check, [&] { members(T); });
    });
    if (R.Fixed)
      J.attribute("fixed", *R.Fixed);
    if (R.Accepted)
      J.attribute("baseline", json::Object{{"hidden", R.Accepted->Hidden},
                                           {"stale", R.Accepted->Stale}});
  }

  void text(StringRef Key, StringRef Value) { J.attribute(Key, asUtf8(Value)); }

  void list(StringRef Key, const auto &Items) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        J.object([&] { members(Item); });
    });
  }

  void gaps(ArrayRef<Gap> Gaps, StringRef Kind) {
    for (const Gap &G : Gaps)
      J.object([&] {
        text("kind", Kind);
        members(G);
      });
  }

  void members(const Place &Where) {
    if (Where.File.empty())
      return;
    text("file", displayPath(Where.File));
    if (Where.Line == 0)
      return;
    J.attribute("line", Where.Line);
    J.attribute("column", Where.Column);
  }

  void members(const Tally &T) {
    J.attribute("findings", T.Findings);
    J.attribute("fixable", T.Fixable);
    J.attribute("fixableUnsafely", T.FixableUnsafely);
  }

  void members(const Remark &Note) {
    members(Note.Where);
    text("message", Note.Message);
  }

  void members(const FixResult &Fix) {
    text("rewrite", Fix.Rewrite);
    J.attribute("safe", Fix.isSafe());
    text("title", Fix.Title);
    static constexpr StringLiteral Times[] = {"always", "on request", "never"};
    J.attribute("applies", Times[static_cast<unsigned>(Fix.When)]);
    if (!Fix.isSafe())
      text("caveat", Fix.Assumes.text());
    list("assumptions", Fix.Assumes);
  }

  void members(const Assumption &A) {
    text("kind", A.kindName());
    text("text", A.Text);
  }

  void members(const RefusalResult &R) {
    text("rewrite", R.Rewrite);
    text("reason", R.Reason);
  }

  void members(const ReportedFinding &F) {
    text("check", F.Check);
    members(F.Where);
    text("message", F.Message);
    J.attribute("rank", F.Rank);
    text("impact", F.Matters == Impact::High ? "high" : "low");
    if (F.IsError)
      J.attribute("error", true);
    if (F.KernelMicroseconds > 0)
      J.attribute("kernelMicroseconds", F.KernelMicroseconds);
    if (F.Cost != 0)
      J.attribute("cost", F.Cost);
    if (!F.Instantiation.empty())
      text("kernel", F.Instantiation);
    if (F.IsUnlaunched)
      J.attribute("unlaunched", true);
    list("sites", F.Sites);
    list("notes", F.Notes);
    list("fixes", F.Fixes);
    if (Explain)
      list("refusals", F.Refusals);
  }

  void members(const FileReport &File) {
    text("file", displayPath(File.File));
    text("status", StatusNames[size_t(File.Status)]);
    if (!File.Trouble.empty())
      text("message", File.Trouble);
  }

  void members(const Gap &G) {
    text("name", G.Name);
    members(G.Where);
    text("reason", G.Reason);
  }

  void members(const KernelResult &K) {
    text("name", K.Name);
    members(K.Id.Where);
    J.attribute("guessed", K.From == Provenance::Guess);
    list("shapes", K.Tables);
  }

  void members(const AccessTable &Table) {
    text("shape", Table.Shape);
    if (!Table.Launch.File.empty())
      J.attributeObject("launch", [&] { members(Table.Launch); });
    list("accesses", Table.Rows);
  }

  void members(const AccessRow &Row) {
    members(Row.Where);
    text("text", Row.Text);
    text("kind", Row.Kind);
    if (Row.Ideal != 0) {
      J.attribute("sectors", Row.Sectors);
      J.attribute("ideal", Row.Ideal);
    }
    text("verdict", Row.Verdict);
  }

  bool Explain;
  json::OStream J;
};

} // namespace

void printJson(const Report &R, bool Explain, raw_ostream &Out) {
  JsonPrinter(Explain, Out).print(R);
  Out << '\n';
}

} // namespace cudalint
