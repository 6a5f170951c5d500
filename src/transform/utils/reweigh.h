// The rules that keep a profile true when a pass moves flow.
//
// Weights are relative, so most edits need nothing: splitting, merging, bypassing and copying keep them true.
// What does need a rule is a test that comes to see only some of its runs, and one that is made of another.
// All rules but `weighLoop` do nothing in a function without a profile.
#pragma once

#include "analysis/profile.h"

namespace hone {

/// Before `in` is led to a copy of its target, or past it: takes its runs from that block. If they are known
/// to leave by `out`, the block's test no longer sees them there.
void divertFlow(Function &fn, Profile &profile, Edge in, Edge out = {});

/// The test of `b` has left a loop, with its weights, in which it ran `runsPerEntry` times as often. The
/// edges that do not lead `intoLoop` must still be taken as often as they were.
void weighHoistedTest(Function &fn, Block b, Block intoLoop, double runsPerEntry);

/// A new branch tests a part of the condition of an old one, which runs `runsPerEntry` times as often. So its
/// edge `early` takes over some of the runs of `late`.
void takeOverFlow(Function &fn, Edge early, Edge late, double runsPerEntry);

/// The test that leaves a loop by `exit` is replaced by a copy before the loop and one at its end, whose
/// exits are `first` and `later`. Shares out its runs between them.
void splitFirstTest(Function &fn, const Profile &profile, Edge exit, Edge first, Edge later,
                    bool alwaysEnters);

/// Makes the branch at the end of a loop say that the loop runs `iterations` times, and at least once.
void weighLoop(Function &fn, Edge backEdge, double iterations);

// A select has no edges. Its weights are the chance of its condition, which all selects on that share.

/// How likely a condition is to hold, if that is known.
std::optional<double> chanceOf(const Function &fn, Value condition);
/// Before a branch gives way to selects: keeps its weights as the chance of its condition.
void keepChance(Function &fn, Block b);
/// Gives a new branch the weights of the selects on its condition.
void weighByChance(Function &fn, Block b);

} // namespace hone
