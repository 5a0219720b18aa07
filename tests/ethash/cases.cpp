#include "tests/ethash/cases.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace warpminer::ethash {

Work Member::work_of(const Json& entry) const {
  const Layout& layout = algorithm().layout;
  const u64 height = entry.contains("height") ? number(entry["height"]) : 0;
  return {
      .message = layout.parse(text(entry["input"])),
      .nonce = layout.nonce_fields.front(),
      .goal = entry.contains("target") ? Target::from_hex(text(entry["target"])).value() : Target::with_top_word(~0U),
      .height = height,
      .epoch = dataset().epoch(height),
  };
}

ByteView Member::cache(u64 epoch) const {
  struct Kept {
    std::once_flag built;
    Bytes bytes;
  };
  static std::mutex mutex;
  static std::map<std::pair<std::string_view, u64>, Kept> caches;
  std::unique_lock lock(mutex);
  Kept& kept = caches[{name, epoch}];
  lock.unlock();
  std::call_once(kept.built, [&] {
    kept.bytes.resize(dataset().sizes(epoch).cache_bytes);
    dataset().build_cache(epoch, kept.bytes, {});
  });
  return kept.bytes;
}

Hit Member::evaluate(const Work& work, u64 nonce) const { return algorithm().evaluate(work, nonce, cache(work.epoch)); }

NonceRange range_of(const Json& scan) { return {hex_number(scan["first"]), number(scan["count"])}; }

Nonces hits_of(const Json& scan) {
  Nonces nonces;
  for (const Json& hit : scan["hits"].items()) nonces.push_back(hex_number(hit["nonce"]));
  return nonces;
}

void prepare(Searcher& searcher, const Work& work, ByteView cache) {
  while (!searcher.ready_for(work)) EXPECT_EQ(searcher.prepare(work, cache).mended_items, 0);
}

Nonces collect(Searcher& searcher) {
  Hits hits = searcher.collect();
  EXPECT_FALSE(hits.overflowed);
  std::ranges::sort(hits.nonces);
  return hits.nonces;
}

Nonces search(Searcher& searcher, const Work& work, NonceRange range) {
  searcher.submit(work, range);
  return collect(searcher);
}

void expect_entry(Searcher& searcher, const Member& member, const Json& entry) {
  SCOPED_TRACE(entry.dump().substr(0, 100));
  Work work = member.work_of(entry);
  prepare(searcher, work, member.cache(work.epoch));
  const bool is_scan = entry.contains("hits");
  if (is_scan) {
    EXPECT_EQ(search(searcher, work, range_of(entry)), hits_of(entry));
  }

  // A nonce must be found at its digest's top word, and not at one less.
  for (const Json& answer : is_scan ? entry["hits"].items() : std::vector{entry}) {
    const u64 nonce = hex_number(answer["nonce"]);
    const u32 top = Target::from_digest(member.digest_in(answer)).top_word();
    work.goal = Target::with_top_word(top);
    EXPECT_EQ(search(searcher, work, {nonce, 1}), Nonces{nonce});
    if (top == 0) continue;
    work.goal = Target::with_top_word(top - 1);
    EXPECT_EQ(search(searcher, work, {nonce, 1}), Nonces{});
  }
}

}  // namespace warpminer::ethash
