#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace stratawalk {

/// An uninitialised array of plain values. A large one lies on huge pages, since random access to it
/// would otherwise be bound by address translation.
template <class T>
class HostArray {
 public:
  HostArray() = default;
  explicit HostArray(std::size_t size) : size_(size) {
    constexpr std::size_t kHugePage = std::size_t{1} << 21;
    std::size_t bytes = size * sizeof(T);
    if (bytes >= kHugePage / 2) bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
    void* memory = nullptr;
    if (posix_memalign(&memory, bytes >= kHugePage ? kHugePage : 64, bytes) != 0) throw std::bad_alloc();
    if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
    values_.reset(static_cast<T*>(memory));
  }

  T* data() const { return values_.get(); }
  std::size_t size() const { return values_ ? size_ : 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(T* values) const { std::free(values); }
  };
  std::unique_ptr<T, Free> values_;
  std::size_t size_ = 0;
};

/// `values.reserve(size)`, on huge pages where it is large.
template <class T>
void reserve_on_huge_pages(std::vector<T>& values, std::size_t size) {
  constexpr std::size_t kPage = 4096;
  values.reserve(size);
  if (size * sizeof(T) < (std::size_t{1} << 22)) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(values.data()) % kPage;
  madvise(reinterpret_cast<char*>(values.data()) + skipped, size * sizeof(T) - skipped, MADV_HUGEPAGE);
}

template <class T>
void resize_on_huge_pages(std::vector<T>& values, std::size_t size) {
  reserve_on_huge_pages(values, size);
  values.resize(size);
}

}  // namespace stratawalk
