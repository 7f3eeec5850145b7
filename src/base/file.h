// Files and descriptors, with errors that name the cure.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/failure.h"

namespace clrscope {

using Bytes = std::span<const uint8_t>;

inline Bytes bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
std::string hex_of(Bytes bytes);

// On Windows it holds a handle.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }
    // Forgets it without closing it.
    void abandon() { number_ = -1; }

private:
    int number_ = -1;
};

class InputFile {
public:
    // Hears how many bytes each read gave.
    using OnRead = std::function<void(size_t bytes)>;

    static Expected<InputFile> open(const std::string& path, OnRead on_read = {});

    // Returns fewer bytes than asked for only at the end of the file.
    Expected<size_t> read(std::span<uint8_t> into);

private:
    Descriptor descriptor_;
    std::string path_;
    OnRead on_read_;
};

class OutputFile {
public:
    enum class Readers : uint8_t { as_usual, owner };

    // Checks that `path` can be written. What it holds is kept until the first write.
    static Expected<OutputFile> open(const std::string& path, Readers readers = Readers::as_usual);

    Expected<> write(Bytes bytes);
    // Removes the file if `open` made it and nothing was written.
    void discard_if_unused();

private:
    Descriptor descriptor_;
    std::string path_;
    bool created_ = false;
    bool written_ = false;
};

Expected<std::string> read_file(const std::string& path);
Expected<> write_file(const std::string& path, std::string_view content);

// The part of `path` after its last slash or backslash.
std::string_view file_name_of(std::string_view path);

}  // namespace clrscope
