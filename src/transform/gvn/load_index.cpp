#include "transform/gvn/load_index.h"

#include "transform/utils/edges.h"

namespace hone {

namespace {

/// A load is listed under each aligned chunk of bytes that it touches, up to a limit.
constexpr unsigned ChunkBits = 2, MaxChunks = 16;
/// How many loads one search looks at.
constexpr unsigned MaxCandidates = 32;
/// Leaves a number for what is put before a terminator, and one for the place after it.
constexpr uint32_t Stride = 4;

uint32_t bucketKey(uint64_t addressHash, int64_t chunk) { return mixHash(addressHash, chunk) & INT32_MAX; }

/// Stands for every chunk that a long write may touch.
constexpr int64_t AnyChunk = INT64_MIN;

template <typename Visit> void forEachKey(const Footprint &location, Visit visit) {
  uint64_t hash = location.address.hashWithoutOffset();
  int64_t offset = location.address.offset;
  uint64_t bytes =
      (offset & ((1 << ChunkBits) - 1)) + std::min<uint64_t>(location.size, MaxChunks << ChunkBits);
  for (int64_t chunk = 0; static_cast<uint64_t>(chunk) << ChunkBits < bytes; ++chunk)
    visit(bucketKey(hash, (offset >> ChunkBits) + chunk));
}

} // namespace

void LoadIndex::build(Function &fn, const Dominators &tree, AliasAnalysis &aliases) {
  this->fn = &fn;
  this->tree = &tree;
  this->aliases = &aliases;
  positions.reset(fn.valueLimit());
  starts.reset(fn.blockLimit());
  headers.reset();
  replacements.reset();
  original.clear();
  entries.clear();
  buckets = decltype(buckets)(2 * fn.count(Op::Load));
  unsigned writes = fn.count(Op::Store) + 4 * (fn.count(Op::MemCopy) + fn.count(Op::MemSet));
  firstWrites.assign(llvm::NextPowerOf2(8 * writes), UINT32_MAX);
  uint32_t next = 0;
  for (Block b : tree.preorder()) {
    starts[b] = next += Stride;
    if (headsCycle(fn, b))
      headers[b] = true;
    for (Value inst : fn.body(b)) {
      positions[inst] = next += Stride;
      if (fn.is(inst, Op::Load)) {
        original.push_back(inst);
        addLoad(inst);
      } else if (fn.is(inst, Op::Store) || isMemIntrinsic(fn.op(inst))) {
        noteWrite(inst);
      }
    }
  }
}

void LoadIndex::add(Value access) {
  if (fn->is(access, Op::Load))
    addLoad(access);
  else
    noteWrite(access);
}

void LoadIndex::addLoad(Value load) {
  Read read = readOf(*fn, *aliases, load);
  const LinearAddress &address = read.location.address;
  Reference reference = {positions[load] = position(load), static_cast<uint32_t>(entries.size())};
  entries.push_back({address, load, fn->block(load), read.isAtomic});
  forEachKey(read.location, [&](uint32_t key) {
    auto &bucket = buckets[key];
    bucket.insert(
        llvm::partition_point(bucket, [&](Reference r) { return r.position <= reference.position; }),
        reference);
  });
}

void LoadIndex::noteWrite(Value write) {
  Footprint location = aliases->footprint(locationOf(*fn, write));
  auto mark = [&](uint32_t key) {
    uint32_t &first = firstWrites[key & (firstWrites.size() - 1)];
    first = std::min(first, position(write));
  };
  if (location.size > MaxChunks << ChunkBits)
    mark(bucketKey(location.address.hashWithoutOffset(), AnyChunk));
  else
    forEachKey(location, mark);
}

bool LoadIndex::isAccessedBefore(const LinearAddress &address, Value load) const {
  // What was put before a terminator shares one position, so that counts as before.
  uint32_t limit = load ? position(load) + 1 : UINT32_MAX;
  uint64_t hash = address.hashWithoutOffset();
  for (int64_t chunk : {address.offset >> ChunkBits, AnyChunk})
    if (firstWrites[bucketKey(hash, chunk) & (firstWrites.size() - 1)] < limit)
      return true;
  return llvm::any_of(candidates(address, limit), [&](Reference r) { return entries[r.entry].load != load; });
}

Value LoadIndex::current(Value v) const {
  while (Value replacement = replacements.get(v))
    v = replacement;
  return v;
}

uint32_t LoadIndex::position(Value inst) const {
  uint32_t known = positions.get(inst);
  return known != 0 ? known : positions.get(fn->terminator(fn->block(inst))) - 1;
}

uint32_t LoadIndex::position(MemoryState state) const {
  return state.instruction() ? position(state.instruction()) : starts.get(state.merge());
}

ArrayRef<LoadIndex::Reference> LoadIndex::candidates(const LinearAddress &address, uint32_t limit) const {
  auto found = buckets.find(bucketKey(address.hashWithoutOffset(), address.offset >> ChunkBits));
  if (found == buckets.end())
    return {};
  ArrayRef<Reference> all = found->second;
  return {all.begin(), llvm::partition_point(all, [&](Reference r) { return r.position < limit; })};
}

Forwarding LoadIndex::find(const Read &read, Place place, MemoryState state) const {
  uint32_t limit = place.before ? position(place.before) : position(fn->terminator(place.block)) + 1;
  uint32_t since = position(state);
  Forwarding converted;
  for (Reference reference :
       llvm::reverse(candidates(read.location.address, limit).take_back(MaxCandidates))) {
    if (reference.position <= since)
      break;
    const Entry &entry = entries[reference.entry];
    if (!tree->dominates(entry.block, place.block))
      continue;
    Value value = current(entry.load);
    if (fn->type(value) == read.type && entry.address == read.location.address &&
        entry.isAtomic >= read.isAtomic)
      return Forwarding::of(value, /*isLoaded=*/true);
    if (!converted && value == entry.load)
      converted = forwardFrom(*fn, *aliases, read, value);
  }
  return converted;
}

bool LoadIndex::mayBeLoadedOnWayTo(const LinearAddress &address, Block merge) const {
  uint32_t limit = starts.get(merge);
  if (headers.get(merge))
    limit = position(fn->terminator(tree->preorder()[tree->subtreeEnd(merge) - 1]));
  ArrayRef<Reference> earlier = candidates(address, limit);
  return !earlier.empty() && earlier.back().position > position(fn->terminator(tree->parent(merge)));
}

} // namespace hone
