#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include <array>

using namespace llvm;

namespace cudalint {

using Cells = std::array<std::string, 6>;

/// A longer cell overflows, so that it does not push every row off the screen.
constexpr size_t MaxColumnWidth = 48;

static std::string sectors(double Count) {
  if (Count == 0)
    return "-";
  std::string Text = formatv("{0:f1}", Count);
  return StringRef(Text).ends_with(".0") ? Text.substr(0, Text.size() - 2)
                                         : Text;
}

static void printRows(const AccessTable &Table, StringRef File,
                      raw_ostream &Out) {
  std::vector<Cells> Rows = {
      {"line", "access", "kind", "sectors", "ideal", "verdict"}};
  for (const AccessRow &A : Table.Rows)
    Rows.push_back({A.Where.File == File
                        ? formatv("{0}:{1}", A.Where.Line, A.Where.Column).str()
                        : describe(A.Where),
                    A.Text, A.Kind, sectors(A.Sectors), sectors(A.Ideal),
                    A.Verdict});
  std::array<size_t, std::tuple_size_v<Cells>> Widths{};
  for (const Cells &Row : Rows)
    for (auto [Width, Cell] : zip_equal(Widths, Row))
      Width = std::max(Width, std::min(Cell.size(), MaxColumnWidth));
  for (const Cells &Row : Rows)
    Out << "  " << left_justify(Row[0], Widths[0]) << "  "
        << left_justify(Row[1], Widths[1]) << "  "
        << left_justify(Row[2], Widths[2]) << "  "
        << right_justify(Row[3], Widths[3]) << "  "
        << right_justify(Row[4], Widths[4]) << "  " << Row[5] << '\n';
}

void printAccessTables(const Report &R, raw_ostream &Out) {
  for (const KernelResult &K : R.Kernels) {
    for (const AccessTable &Table : K.Tables) {
      Out << describe(K.Id.Where) << ": kernel '" << K.Name << "'";
      if (K.From == Provenance::Guess)
        Out << " (template arguments guessed)";
      Out << ", " << Table.Shape;
      if (!Table.Launch.File.empty())
        Out << ", launched at " << describe(Table.Launch);
      Out << '\n';
      if (Table.Rows.empty())
        Out << "  no global accesses\n";
      else
        printRows(Table, K.Id.Where.File, Out);
      Out << '\n';
    }
  }
  for (const Gap &K : R.InactiveKernels)
    Out << describe(K.Where) << ": kernel '" << K.Name
        << "' is in an inactive #if branch\n\n";
}

} // namespace cudalint
