// cudalint-properties NAME FOLDER COUNT [SEED]
//
// Runs a target on each file of the folder, and on COUNT mutations of them.

#include "runtime/base/Files.h"
#include "test/fuzz/Target.h"
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <random>
#include <set>
#include <unistd.h>
#include <vector>

using namespace cudalint;

namespace {

using Pieces = std::vector<std::string>;

constexpr const char *EdgeNumbers[] = {"0",
                                       "1",
                                       "2",
                                       "3",
                                       "64",
                                       "1025",
                                       "2147483647",
                                       "4294967296",
                                       "9223372036854775807",
                                       "1e400",
                                       "0.5",
                                       "-1",
                                       "18446744073709551616"};

/// Words, numbers and single other bytes.
Pieces piecesOf(const std::string &Text) {
  auto IsWord = [](unsigned char C) { return std::isalnum(C) || C == '_'; };
  Pieces Result;
  for (char C : Text) {
    if (Result.empty() || !IsWord(C) || !IsWord(Result.back().back()))
      Result.emplace_back();
    Result.back() += C;
  }
  return Result;
}

class Mutator {
public:
  Mutator(std::vector<Pieces> Samples, unsigned Seed)
      : Samples(std::move(Samples)), Random(Seed) {}

  std::string next() {
    Pieces Text = Samples[below(Samples.size())];
    for (size_t Count = 1 + below(3); Count > 0; --Count)
      change(Text);
    std::string Joined;
    for (const std::string &Piece : Text)
      Joined += Piece;
    return Joined;
  }

private:
  size_t below(size_t Limit) { return Random() % Limit; }

  void change(Pieces &Text) {
    const Pieces &Donor = Samples[below(Samples.size())];
    const size_t From = below(Donor.size());
    const auto At = Text.begin() + below(Text.size());
    switch (below(8)) {
    case 0:
      At->clear();
      break;
    case 1:
      *At += char(below(256));
      break;
    case 2:
      *At = Donor[From];
      break;
    case 3:
      Text.insert(At, Donor.begin() + From,
                  Donor.begin() + std::min(Donor.size(), From + below(12)));
      break;
    default:
      // A format with a grammar mostly survives another number.
      auto Number = std::find_if(At, Text.end(), [](const std::string &Piece) {
        return !Piece.empty() && Piece[0] >= '0' && Piece[0] <= '9';
      });
      if (Number == Text.end())
        std::swap(*At, Text[below(Text.size())]);
      else
        *Number = below(2) ? EdgeNumbers[below(std::size(EdgeNumbers))]
                           : std::to_string(below(12));
    }
  }

  std::vector<Pieces> Samples;
  std::mt19937 Random;
};

std::string Input;

void showInput(int Signal) {
  constexpr std::string_view Heading = "the input was:\n";
  std::ignore = write(STDERR_FILENO, Heading.data(), Heading.size());
  std::ignore = write(STDERR_FILENO, Input.data(), Input.size());
  std::signal(Signal, SIG_DFL);
}

} // namespace

int main(int Count, char **Arguments) {
  fuzz::require(Count == 4 || Count == 5, "usage: NAME FOLDER COUNT [SEED]");
  const fuzz::Target Check = fuzz::targetNamed(Arguments[1]);
  std::signal(SIGABRT, showInput);

  std::vector<Pieces> Samples;
  for (const std::filesystem::path &File : std::set<std::filesystem::path>(
           std::filesystem::directory_iterator(Arguments[2]), {})) {
    Input = verify::readFile(File);
    fuzz::require(Check(Input), "each sample is accepted");
    Samples.push_back(piecesOf(Input));
  }
  Mutator Mutations(Samples, Count == 5 ? std::atoi(Arguments[4]) : 1);
  const int Trials = std::atoi(Arguments[3]);
  int Accepted = 0;
  for (int Trial = 0; Trial < Trials; ++Trial)
    Accepted += Check(Input = Mutations.next());
  std::printf("%d of %d inputs were accepted\n", Accepted, Trials);
  fuzz::require(Accepted >= Trials / 20, "enough inputs reach the properties");
}
