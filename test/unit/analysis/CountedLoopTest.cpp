#include "checks/analysis/trace/CountedLoop.h"
#include "checks/analysis/ast/Source.h"
#include "test/unit/analysis/Snippet.h"

namespace cudalint {
namespace {

/// "counter start bound step" for a loop with one access, with "-" for a part
/// that is missing.
std::string partsOf(const std::string &Loop) {
  Snippet Code("__global__ void k(int *p, int n, int i) { " + Loop + " }");
  const KernelTrace Trace = Code.trace();
  const CountedLoop L = countedLoopOf(*Trace.Accesses.front().Inside);
  if (!L.Counter)
    return "not counted";
  const auto Text = [&](const clang::Expr *E) {
    return " " + (E ? textOf(E, Code.context()) : "-");
  };
  return L.Counter->getNameAsString() + Text(L.Start) + Text(L.Bound) +
         (L.Inclusive ? "=" : "") + Text(L.Step) +
         (L.countsInOnes() ? " ones" : "");
}

TEST(CountedLoop, ReadsEachFormOfTheIncrement) {
  EXPECT_EQ(partsOf("for (int j = 0; j < n; ++j) p[j] = 0;"), "j 0 n - ones");
  EXPECT_EQ(partsOf("for (i = 2; n >= i; i += 1) p[i] = 0;"), "i 2 n= 1 ones");
  EXPECT_EQ(partsOf("for (; i < n; i = 4 + i) p[i] = 0;"), "i - n 4");
  EXPECT_EQ(partsOf("while (i != n) { p[i] = 0; i = i + 1; }"), "i - - 1 ones");
}

TEST(CountedLoop, ANarrowCounterMayWrap) {
  EXPECT_EQ(partsOf("for (char j = 0; j < n; ++j) p[j] = 0;"), "j 0 n -");
}

TEST(CountedLoop, LeavesOtherLoopsAlone) {
  for (const char *Loop :
       {"for (; i < n; i *= 2) p[i] = 0;", "for (; i < n; i = n + 1) p[i] = 0;",
        "for (; i > 0; --i) p[i] = 0;", "for (; i < n; ++p) *p = 0;",
        "while (i < n) { ++i; p[i] = 0; }", "do p[i] = 0; while (++i < n);"})
    EXPECT_EQ(partsOf(Loop), "not counted") << Loop;
}

} // namespace
} // namespace cudalint
