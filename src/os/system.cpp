#include "os/system.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace tallyho::os {
namespace {

void* null_on_failure(void* address) { return address == MAP_FAILED ? nullptr : address; }

}  // namespace

System& System::real() {
  static System system;
  return system;
}

int System::open(const char* path, int flags, mode_t mode) { return ::open(path, flags, mode); }
int System::fstat(int descriptor, struct stat* status) { return ::fstat(descriptor, status); }
ssize_t System::read(int descriptor, void* bytes, size_t size) { return ::read(descriptor, bytes, size); }

ssize_t System::pread(int descriptor, void* bytes, size_t size, off_t offset) {
  return ::pread(descriptor, bytes, size, offset);
}

ssize_t System::write(int descriptor, const void* bytes, size_t size) {
  return ::write(descriptor, bytes, size);
}

ssize_t System::pwrite(int descriptor, const void* bytes, size_t size, off_t offset) {
  return ::pwrite(descriptor, bytes, size, offset);
}

int System::fsync(int descriptor) { return ::fsync(descriptor); }
int System::rename(const char* from, const char* to) { return ::rename(from, to); }

int System::pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                           void* argument) {
  return ::pthread_create(thread, attributes, body, argument);
}

void* System::map(size_t size) {
  return null_on_failure(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

void* System::remap(void* address, size_t size, size_t new_size) {
#ifdef __SANITIZE_THREAD__
  // TSan does not see mremap, and would report races with whoever had the pages before.
  void* const moved = System::map(new_size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, address, std::min(size, new_size));
  System::unmap(address, size);
  return moved;
#else
  return null_on_failure(mremap(address, size, new_size, MREMAP_MAYMOVE));
#endif
}

void System::unmap(void* address, size_t size) { munmap(address, size); }

}  // namespace tallyho::os
