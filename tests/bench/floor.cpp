// Usage: floor WORKSPACE TEXT [STAGING]
// The system calls that the work cannot do without, on every core, with no parsing. Lists and reads
// every file. With STAGING, also copies there the files that hold TEXT, flushes, exchanges each
// with its original, and flushes again.
//
// Usage: floor --large WORKSPACE [STAGING]
// The same for a few large files that all change. The cores share them in blocks. With --index for
// --large, simdjson also indexes each block's lines, which is the first half of validating them.

#include <dirent.h>
#include <fcntl.h>
#include <simdjson.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace {

const unsigned kWorkers = std::max(1U, std::thread::hardware_concurrency());

void require(bool succeeded, const std::string& path) {
  if (succeeded) return;
  std::perror(path.c_str());
  std::_Exit(EXIT_FAILURE);
}

template <typename Task>
void in_parallel(std::size_t count, const Task& task) {
  constexpr std::size_t kBatch = 32;
  std::atomic<std::size_t> next = 0;
  std::vector<std::thread> threads;
  for (unsigned worker = 0; worker < kWorkers; ++worker) {
    threads.emplace_back([&, worker] {
      for (std::size_t at = next.fetch_add(kBatch); at < count; at = next.fetch_add(kBatch)) {
        for (const std::size_t end = std::min(at + kBatch, count); at < end; ++at) task(at, worker);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

std::vector<std::string> list_files(const std::string& top) {
  std::vector<std::string> files;
  std::mutex mutex;
  for (std::vector<std::string> level{top}; !level.empty();) {
    std::vector<std::string> next;
    in_parallel(level.size(), [&](std::size_t at, unsigned /*worker*/) {
      DIR* folder = opendir(level[at].c_str());
      require(folder != nullptr, level[at]);
      while (const dirent* entry = readdir(folder)) {
        if (entry->d_name[0] == '.') continue;
        const std::scoped_lock lock(mutex);
        (entry->d_type == DT_DIR ? next : files).push_back(level[at] + '/' + entry->d_name);
      }
      closedir(folder);
    });
    level = std::move(next);
  }
  return files;
}

// Aligned, or some AMD CPUs read into it three times as slowly.
struct alignas(64) Buffer : std::array<char, 1 << 20> {};

std::string_view read_file(const std::string& path, Buffer& buffer) {
  const int file = open(path.c_str(), O_RDONLY);
  const ssize_t size = read(file, buffer.data(), buffer.size());
  require(size >= 0 && size < std::ssize(buffer), path);
  close(file);
  return {buffer.data(), static_cast<std::size_t>(size)};
}

void write_file(const std::string& path, std::string_view content) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0644);
  require(write(file, content.data(), content.size()) == std::ssize(content), path);
  close(file);
}

void flush(const std::string& path) {
  const int folder = open(path.c_str(), O_RDONLY);
  require(syncfs(folder) == 0, path);
  close(folder);
}

// An empty name in `staged` stands for a file that stays.
void exchange(const std::vector<std::string>& files, const std::vector<std::string>& staged,
              const std::string& staging) {
  flush(staging);
  for (std::size_t at = 0; at < files.size(); ++at) {  // the kernel does these one at a time
    if (staged[at].empty()) continue;
    require(
        renameat2(AT_FDCWD, staged[at].c_str(), AT_FDCWD, files[at].c_str(), RENAME_EXCHANGE) == 0,
        files[at]);
  }
  flush(staging);
}

constexpr off_t kBlockSize = 256 << 10;

void index_whole_lines(std::string_view block) {
  thread_local std::unique_ptr<simdjson::internal::dom_parser_implementation> parser;
  if (!parser) {
    require(!simdjson::get_active_implementation()->create_dom_parser_implementation(kBlockSize, 1,
                                                                                     parser),
            "simdjson");
  }
  const std::size_t first = block.find('\n');
  const std::size_t last = block.rfind('\n');
  if (first == last) return;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(block.data());
  require(!parser->stage1(bytes + first, last - first, simdjson::stage1_mode::regular), "simdjson");
}

void copy_large_files(const std::string& workspace, const std::string& staging, bool with_index) {
  struct Block {
    int from;
    int to;
    off_t offset;
  };
  const std::vector<std::string> files = list_files(workspace);
  if (!staging.empty()) std::filesystem::create_directories(staging);
  std::vector<std::string> staged;
  std::vector<Block> blocks;
  for (const std::string& path : files) {
    staged.push_back(staging + '/' + std::to_string(staged.size()));
    const int from = open(path.c_str(), O_RDONLY);
    const int to = staging.empty() ? -1 : open(staged.back().c_str(), O_WRONLY | O_CREAT, 0644);
    const off_t size = lseek(from, 0, SEEK_END);
    require(size >= 0, path);
    for (off_t offset = 0; offset < size; offset += kBlockSize)
      blocks.push_back({from, to, offset});
  }
  std::vector<Buffer> buffers(kWorkers);
  in_parallel(blocks.size(), [&](std::size_t at, unsigned worker) {
    const Block& block = blocks[at];
    char* const buffer = buffers[worker].data();
    const ssize_t size = pread(block.from, buffer, kBlockSize, block.offset);
    require(size > 0, workspace);
    if (with_index) index_whole_lines({buffer, static_cast<std::size_t>(size)});
    if (staging.empty()) return;
    require(pwrite(block.to, buffer, static_cast<std::size_t>(size), block.offset) == size,
            staging);
  });
  if (!staging.empty()) exchange(files, staged, staging);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return EXIT_FAILURE;
  const std::string_view text = argv[2];
  const std::string staging = argc > 3 ? argv[3] : "";
  if (const std::string_view mode = argv[1]; mode == "--large" || mode == "--index") {
    copy_large_files(argv[2], staging, mode == "--index");
    return EXIT_SUCCESS;
  }
  // A folder for each thread, so that they do not queue for one folder's lock.
  const auto folder_of = [&](unsigned worker) { return staging + '/' + std::to_string(worker); };
  for (unsigned worker = 0; worker < kWorkers && !staging.empty(); ++worker) {
    std::filesystem::create_directories(folder_of(worker));
  }

  const std::vector<std::string> files = list_files(argv[1]);
  std::vector<std::string> staged(files.size());
  std::vector<Buffer> buffers(kWorkers);
  in_parallel(files.size(), [&](std::size_t at, unsigned worker) {
    const std::string_view content = read_file(files[at], buffers[worker]);
    if (staging.empty() || content.find(text) == std::string_view::npos) return;
    staged[at] = folder_of(worker) + '/' + std::to_string(at);
    write_file(staged[at], content);
  });
  if (!staging.empty()) exchange(files, staged, staging);
  return EXIT_SUCCESS;
}
