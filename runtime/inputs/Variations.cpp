#include "runtime/inputs/Variations.h"
#include "runtime/base/Text.h"
#include "runtime/inputs/Hazards.h"
#include <functional>

namespace cudalint::verify {
namespace {

constexpr unsigned WarpSize = 32;
/// Grids are cut down to this, so that every thread can be followed.
constexpr double MostThreads = 1 << 13;
constexpr size_t MostOverlaps = 12;
/// The number of indices where nothing else says how many there are.
constexpr int64_t IndexScale = 64;

/// For kernels that use one, two and three axes: the largest blocks, blocks of
/// whole warps, blocks that end in part of a warp, and less than a warp.
const std::vector<Dim3> &usualBlocks(size_t Axes) {
  // clang-format off
  static const std::vector<Dim3> Blocks[] = {
      {{1024, 1, 1}, {512, 1, 1}, {256, 1, 1}, {96, 1, 1}, {32, 1, 1},
       {1000, 1, 1}, {33, 1, 1}, {7, 1, 1}},
      {{32, 32, 1}, {1024, 1, 1}, {8, 128, 1}, {64, 8, 1}, {16, 16, 1},
       {32, 3, 1}, {33, 7, 1}, {1, 40, 1}, {5, 3, 1}},
      {{16, 8, 8}, {4, 4, 64}, {32, 32, 1}, {32, 4, 2}, {7, 5, 3}, {2, 3, 4}}};
  // clang-format on
  return Blocks[Axes - 1];
}

std::vector<Dim3> otherBlocks(const Kernel &K, const Dim3 &Seen) {
  // Along any other axis, threads would repeat each other's work.
  std::set<unsigned> Axes;
  for (const Term &T : K.Terms)
    if (T.Operation == Op::ThreadIdx)
      Axes.insert(T.index());
  if (Axes.empty())
    return {};
  std::vector<Dim3> Blocks;
  for (const Dim3 &Usual : usualBlocks(Axes.size())) {
    Geometry G;
    for (size_t Next = 0; unsigned Axis : Axes)
      G.Block[Axis] = Usual[Next++];
    if (Axes.size() == 1)
      G.Block[*Axes.begin()] = std::min(Usual[0], K.Limits->MostThreads);
    while (G.threadsInBlock() > K.Limits->MostThreads)
      *std::ranges::max_element(G.Block) /= 2;
    if (G.Block != Seen && !std::ranges::count(Blocks, G.Block))
      Blocks.push_back(G.Block);
  }
  return Blocks;
}

/// As many threads along each axis as `Seen` has, as far as they can be
/// followed.
Geometry reshape(const Kernel &K, const Geometry &Seen, const Dim3 &Block) {
  Geometry G{Seen.Grid, Block, Seen.SharedBytes};
  for (const Term &T : K.Terms)
    if (T.Operation == Op::BlockIdx) {
      unsigned Axis = T.index();
      double Threads = double(Seen.Grid[Axis]) * Seen.Block[Axis];
      G.Grid[Axis] = std::min(std::ceil(Threads / Block[Axis]), MostThreads);
    }
  while (G.threads() > MostThreads) {
    unsigned &Longest = *std::ranges::max_element(G.Grid);
    Longest -= std::max(Longest / 4, 1u);
  }
  // Dynamic shared memory is often so much for each thread.
  if (G.threadsInBlock() > Seen.threadsInBlock() &&
      std::ranges::any_of(K.Limits->Arrays,
                          [](const OwnArray &A) { return !A.Bytes; })) {
    constexpr uint64_t Usual = 48 << 10;
    uint64_t Scaled =
        uint64_t(Seen.SharedBytes) * G.threadsInBlock() / Seen.threadsInBlock();
    if (Scaled <= Usual)
      G.SharedBytes = Scaled;
  }
  return G;
}

Kernel launchedAs(Kernel K, const Geometry &G) {
  K.Candidates.clear();
  K.Grid.emplace();
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    K.Block[Axis] = K.addConstant(G.Block[Axis]);
    (*K.Grid)[Axis] = K.addConstant(G.Grid[Axis]);
  }
  K.SharedBytes = K.addConstant(G.SharedBytes);
  return K;
}

/// The kernel whose pointers to `Upper` point `Shift` bytes into `Lower`.
Kernel overlapped(Kernel K, unsigned Lower, unsigned Upper, int64_t Shift) {
  auto Combine = [&](Op Operation, TermId First, TermId Second) {
    K.Terms.push_back({Operation, {First, Second}, 0});
    return TermId(K.Terms.size() - 1);
  };
  TermId By = K.addConstant(Shift);
  auto Redirect = [&](Record &R) {
    for (Field &F : R.Fields)
      if (F.Target == Upper) {
        F.Target = Lower;
        F.ByteOffset = F.ByteOffset ? Combine(Op::Add, *F.ByteOffset, By) : By;
      }
  };
  for (Parameter &P : K.Parameters)
    Redirect(P.Shape);
  for (Buffer &B : K.Buffers)
    Redirect(B.Element);
  for (Access &A : K.Accesses)
    if (A.Target == Upper) {
      A.Target = Lower;
      A.Offset = Combine(Op::Add, A.Offset, By);
    }
  // The host's size would cut off what the other buffer needs.
  K.Buffers[Lower].Bytes = K.Buffers[Upper].Bytes = std::nullopt;
  return K;
}

/// The type of all of a buffer's values, if they are plain data of one type.
std::optional<Scalar> soleType(const Record &Element) {
  if (Element.Fields.empty() ||
      std::ranges::count(Element.Fields, Element.Fields[0].Type,
                         &Field::Type) != std::ssize(Element.Fields))
    return std::nullopt;
  return Element.Fields[0].Type;
}

/// C++ lets the compiler assume that values of different types lie apart.
bool holdAlike(const Record &A, const Record &B) {
  return (soleType(A) && soleType(A) == soleType(B)) ||
         (A.Size == B.Size &&
          std::ranges::equal(A.Fields, B.Fields, [](auto &X, auto &Y) {
            return X.Offset == Y.Offset && X.Type == Y.Type;
          }));
}

/// A plan with a kernel of its own, which has the plan's launch.
struct Problem {
  Problem(Kernel Launched, const Plan &Like, const ScenarioOptions &Options)
      : K(std::make_shared<Kernel>(std::move(Launched))),
        Inputs(makePlan(*K, Like.Env.Variables, IndexScale)) {
    constexpr double MostSerialWork = 0x1p17;
    if (Inputs.LiveAccesses == 0)
      throw Error("no thread would access memory");
    if (Inputs.memory() > Options.MemoryBytes ||
        Inputs.SerialWork > std::max(MostSerialWork, Like.SerialWork))
      throw Error("the launch would be too large");
  }

  std::shared_ptr<const Kernel> K;
  Plan Inputs;
};

class Chooser {
public:
  Chooser(const Kernel &K, const ScenarioOptions &Options)
      : K(K), Options(Options) {}

  /// Takes the first of `Plans` that can be followed.
  void addBlocks(const std::vector<Plan> &Plans) {
    const Plan *Like = &Plans.back();
    for (const Plan &P : Plans)
      if (&P != &Plans.back() && isSound(P)) {
        Like = &P;
        break;
      }
    const Dim3 &Seen = Like->Launch.Block;
    std::optional<std::set<Hazards::Exchange>> Intended;
    for (const Dim3 &Block : otherBlocks(K, Seen))
      add("block " + spellExtent(Block), {}, [&] {
        if (K.Limits->WholeWarps &&
            (Block[0] % WarpSize != 0 || Seen[0] % WarpSize != 0))
          throw Error("the original depends on who shares a warp");
        Problem New = withBlock(*Like, Block);
        Hazards Found(K, New.Inputs);
        Found.checkBuffers();
        std::set<Hazards::Exchange> Exchanges = Found.checkArrays();
        // Barriers order only the exchanges that the author meant to have.
        if (!Exchanges.empty() && !Intended)
          Intended = Hazards(K, withBlock(*Like, Seen).Inputs).checkArrays();
        for (const Hazards::Exchange &Each : Exchanges)
          if (Each.first == Each.second || !Intended->contains(Each))
            throw Error("the original may race");
        return New;
      });
  }

  void addOverlaps(const Plan &Like) {
    std::optional<Problem> Apart;
    std::optional<Hazards> Found;
    size_t Added = 0;
    for (auto [Lower, Upper, Elements] : overlapsOf(Like)) {
      std::string Name =
          text("{} = {}{}", K.Buffers[Upper].Name, K.Buffers[Lower].Name,
               Elements ? text(" + {}", Elements) : "");
      // Elements of either type stay aligned.
      int64_t Shift = Elements * int64_t(K.Buffers[Lower].Element.Size);
      Added += add(Name, {Lower, Upper}, [&, Lower = Lower, Upper = Upper] {
        if (Added == MostOverlaps)
          throw Error("{} overlaps are enough", MostOverlaps);
        if (!Apart)
          Found.emplace(
              K, Apart.emplace(withBlock(Like, Like.Launch.Block)).Inputs);
        Found->checkOverlap(Lower, Upper, Shift);
        return Problem(overlapped(*Apart->K, Lower, Upper, Shift), Like,
                       Options);
      });
      Result.back().ChangesLaunch =
          Apart && Apart->Inputs.Launch != Like.Launch;
    }
  }

  std::vector<Variation> Result;

private:
  struct Overlap {
    unsigned Lower, Upper;
    int64_t Elements;
  };

  /// Each pair in place, and then each an element ahead of the other.
  std::vector<Overlap> overlapsOf(const Plan &P) const {
    std::vector<Overlap> All;
    for (int64_t Elements : {0, 1})
      for (unsigned Lower = 0; Lower < K.Buffers.size(); ++Lower)
        for (unsigned Upper = 0; Upper < K.Buffers.size(); ++Upper) {
          const Record &A = K.Buffers[Lower].Element;
          const Record &B = K.Buffers[Upper].Element;
          if ((Elements ? Upper != Lower : Upper > Lower) && isFree(P, Lower) &&
              isFree(P, Upper) && holdAlike(A, B) &&
              (Elements == 0 || A.Size % B.Size == 0) &&
              (P.Buffers[Lower].Written || P.Buffers[Upper].Written))
            All.push_back({Lower, Upper, Elements});
        }
    return All;
  }

  /// Whether a caller may put a buffer anywhere, and any value may land in it.
  bool isFree(const Plan &P, unsigned Index) const {
    const Buffer &B = K.Buffers[Index];
    const BufferPlan &Use = P.Buffers[Index];
    return B.Symbol.empty() && (Use.Read || Use.Written) &&
           Use.Content == Indices::None &&
           !std::ranges::count(K.Limits->Exclusive, Index) &&
           std::ranges::none_of(B.Element.Fields, [](const Field &F) {
             return F.Value || F.Target;
           });
  }

  Problem withBlock(const Plan &Like, const Dim3 &Block) const {
    return {launchedAs(K, reshape(K, Like.Launch, Block)), Like, Options};
  }

  bool isSound(const Plan &P) const {
    try {
      Hazards(K, withBlock(P, P.Launch.Block).Inputs).checkBuffers();
      return true;
    } catch (const Error &) {
      return false;
    }
  }

  /// False if `Make` throws, which skips the variation.
  bool add(std::string Name, std::vector<unsigned> Overlapping,
           const std::function<Problem()> &Make) {
    Variation &V = Result.emplace_back();
    V.Launch.Name = std::move(Name);
    V.Launch.Seed = 16 * Options.Seed + Result.size();
    V.Overlapping = std::move(Overlapping);
    try {
      Problem New = Make();
      V.Launch.Inputs = New.Inputs;
      V.Launch.Described = New.K;
    } catch (const Error &Failure) {
      V.Skipped = Failure.what();
    }
    return V.Skipped.empty();
  }

  const Kernel &K;
  const ScenarioOptions &Options;
};

std::string excuseOf(const Candidate &C, const Variation &V) {
  if (std::ranges::any_of(C.Layouts,
                          [](const Layout &L) { return L.Pitch.has_value(); }))
    return "the rewrite is meant to address other memory";
  if (V.ChangesLaunch && C.assumes("launch"))
    return "the rewrite assumes its launch";
  if (V.Overlapping.empty())
    return "";
  if (C.assumes("no-overlap"))
    return "the rewrite assumes no overlap";
  for (const Layout &L : C.Layouts)
    if (std::ranges::count(V.Overlapping, L.Target))
      return "the rewrite changes the layout";
  return "";
}

} // namespace

std::vector<Variation> chooseVariations(const Kernel &K,
                                        const ScenarioOptions &Options,
                                        const std::vector<Scenario> &Scenarios,
                                        const BundledUnit &In) {
  if (!K.Limits || Scenarios.empty())
    return {};
  // The last is large, and the one before it has several blocks.
  const Plan &Medium =
      Scenarios[std::max<size_t>(Scenarios.size(), 2) - 2].Inputs;
  Chooser Choose(K, Options);
  Choose.addBlocks({chooseWidePlan(K, Options).value_or(Medium), Medium});
  if (!std::ranges::count(In.Flags.Options, "--restrict"))
    Choose.addOverlaps(Medium);
  return std::move(Choose.Result);
}

std::vector<Variation> claimedBy(const Candidate &C,
                                 std::vector<Variation> Variations) {
  for (Variation &V : Variations)
    if (std::string Excuse = excuseOf(C, V); !Excuse.empty())
      V.Skipped = Excuse;
  return Variations;
}

} // namespace cudalint::verify
