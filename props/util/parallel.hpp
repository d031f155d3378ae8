// A parallel for loop.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace growcheck {

/// Calls `work(0)` to `work(count - 1)`, starting them in that order. Uses `threads` threads, or
/// one per core if `threads` is 0. Rethrows an exception from `work`.
template <class Work>
void run_in_parallel(std::size_t count, unsigned threads, const Work& work) {
  if (threads == 0) threads = std::thread::hardware_concurrency();
  std::atomic<std::size_t> next = 0;
  const auto run_worker = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> futures;
  while (futures.size() + 1 < std::min<std::size_t>(threads, count)) {
    futures.push_back(std::async(std::launch::async, run_worker));
  }
  run_worker();
  for (auto& future : futures) future.get();
}

}  // namespace growcheck
