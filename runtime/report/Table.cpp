#include "runtime/base/Text.h"
#include "runtime/report/Report.h"
#include <sstream>

namespace cudalint::verify {
namespace {

using Row = std::vector<std::string>;

size_t widthOf(std::string_view Cell) {
  return std::ranges::count_if(Cell, [](char C) { return (C & 0xc0) != 0x80; });
}

/// Pads the cells of each column to one width, and drops empty columns.
std::vector<std::string> align(const std::vector<Row> &Rows) {
  std::vector<size_t> Widths(Rows[0].size());
  size_t Columns = 0;
  for (const Row &R : Rows) {
    if (&R != &Rows[0])
      Columns = std::max(Columns, R.size());
    for (size_t I = 0; I < R.size(); ++I)
      Widths[I] = std::max(Widths[I], widthOf(R[I]));
  }
  std::vector<std::string> Lines;
  for (const Row &R : Rows) {
    std::string &Line = Lines.emplace_back();
    for (size_t I = 0; I < std::min(R.size(), Columns); ++I)
      Line += R[I] + std::string(Widths[I] - widthOf(R[I]) + 2, ' ');
    Line.erase(Line.find_last_not_of(' ') + 1);
  }
  return Lines;
}

std::string duration(double Microseconds) {
  if (Microseconds >= 1000)
    return text("{:.2f} ms", Microseconds / 1000);
  return text("{:.1f} µs", Microseconds);
}

std::string size(uint64_t Bytes) {
  if (Bytes >= 1 << 20)
    return text("{:.0f} MiB", Bytes / 0x1p20);
  return Bytes >= 1 << 10 ? text("{:.0f} KiB", Bytes / 0x1p10)
                          : text("{} bytes", Bytes);
}

std::string describe(const Kernel &Bundled, const Scenario &S) {
  const Kernel &K = S.kernelOr(Bundled);
  const Plan &P = S.Inputs;
  std::vector<std::string> Parts;
  for (size_t I = 0; I < K.Variables.size(); ++I)
    Parts.push_back(
        text("{}={}", K.Variables[I].Name, double(P.Env.Variables[I])));
  Parts.push_back(text("grid {}, block {}, {}", spellExtent(P.Launch.Grid),
                       spellExtent(P.Launch.Block), size(P.memory())));
  return join(Parts, ", ");
}

Row rowOf(const Entry &E) {
  Row R{E.K->Name, E.C->Rewrite, nameOf(E.Result.Result)};
  if (!E.Result.Time)
    return R;
  const TimeComparison &C = E.Result.Time->Times;
  R.insert(R.end(), {duration(C.Original), duration(C.Rewritten),
                     text("{:.2f}× ({:.2f}–{:.2f}) {}", C.Ratio, C.Low, C.High,
                          nameOf(C.Change))});
  return R;
}

/// A line for the variations that ran, and one for each reason to skip.
std::vector<std::string> notesOnVariations(const Entry &E) {
  std::map<std::string, std::vector<std::string>> ByReason;
  for (const Variation &V : E.Variations)
    ByReason[V.Skipped].push_back(V.Launch.Name);
  std::vector<std::string> Notes;
  for (const auto &[Reason, Names] : ByReason)
    Notes.push_back(Reason.empty()
                        ? "also with " + join(Names, ", ")
                        : text("not with {}: {}", join(Names, ", "), Reason));
  return Notes;
}

std::vector<std::string> notesOn(const Entry &E, const Report &R) {
  std::vector<std::string> Notes{text("{}{}, candidate {}", E.K->File,
                                      E.K->Line ? text(":{}", E.K->Line) : "",
                                      E.C->Id)};
  std::istringstream Reason(E.Result.Reason);
  for (std::string Line; std::getline(Reason, Line);)
    Notes.push_back(Line);
  for (const auto &[Kind, Text] : E.C->Assumptions)
    Notes.push_back(
        text("unsafe{}: {}", Kind.empty() ? "" : " (" + Kind + ")", Text));
  if (E.Result.passed() || E.Result.Result == Verdict::Ready)
    std::ranges::copy(notesOnVariations(E), std::back_inserter(Notes));
  const std::optional<Timing> &Time = E.Result.Time;
  if (!Time) {
    for (const Scenario &S : E.Scenarios)
      if (std::string Note = text("{}: {}", S.Name, describe(*E.K, S));
          Note != Notes.back())
        Notes.push_back(Note);
    return Notes;
  }
  const Scenario &Timed = E.Scenarios.back();
  Notes.push_back(text("timed at {}{}", Timed.Recorded ? Timed.Name + ", " : "",
                       describe(*E.K, Timed)));
  double Before = Time->OriginalBytes / Time->Times.Original * 1e6;
  double After = Time->RewrittenBytes / Time->Times.Rewritten * 1e6;
  Notes.push_back(
      text("{:.1f} → {:.1f} GB/s, {:.0f}% → {:.0f}% of the copy rate{}",
           Before / 1e9, After / 1e9, 100 * Before / R.Gpu->CopyRate,
           100 * After / R.Gpu->CopyRate,
           Timed.Recorded ? ", if whole allocations are used" : ""));
  if (Time->Conversion)
    Notes.push_back(text("converting the layout on the GPU takes {} more",
                         duration(*Time->Conversion)));
  return Notes;
}

std::string summaryOf(const Report &R) {
  std::map<Verdict, unsigned> Counts;
  for (const Entry &E : R.Entries)
    ++Counts[E.Result.Result];
  std::vector<std::string> Parts;
  for (auto [Kind, Count] : Counts)
    Parts.push_back(text("{} {}", Count, nameOf(Kind)));
  return text("{} candidate{}: {}", R.Entries.size(),
              R.Entries.size() == 1 ? "" : "s", join(Parts, ", "));
}

} // namespace

std::string renderTable(const Report &R) {
  if (R.Entries.empty())
    return "The bundle has no candidates.\n";
  std::string Out;
  if (R.Gpu)
    Out = text("{} ({}), copies at {:.0f} GB/s\n\n", R.Gpu->Name,
               R.Gpu->Architecture, R.Gpu->CopyRate / 1e9);
  std::vector<Row> Rows{
      {"kernel", "rewrite", "result", "before", "after",
       text("gain ({:.0f}% interval)", 100 * PairedTimes::Confidence)}};
  for (const Entry &E : R.Entries)
    Rows.push_back(rowOf(E));
  std::vector<std::string> Lines = align(Rows);
  Out += Lines[0] + "\n";
  for (size_t I = 0; I < R.Entries.size(); ++I)
    Out += text("{}\n  {}\n", Lines[I + 1],
                join(notesOn(R.Entries[I], R), "\n  "));
  return printable(Out + "\n" + summaryOf(R) + "\n");
}

} // namespace cudalint::verify
