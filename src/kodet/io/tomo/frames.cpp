#include <algorithm>

#include <kodet/core/host_memory.hpp>
#include <kodet/io/tomo/frames.hpp>

namespace kodet::tomo {
namespace {

class ReadAhead final : public Frames {
 public:
  ReadAhead(std::unique_ptr<Frames> source, int capacity, int first_row, int end_row)
      : source_(std::move(source)), capacity_(std::min(capacity, end_row - first_row)), end_row_(end_row) {
    layout_ = source_->layout();
    held_.resize(layout_.row_bytes() * capacity_ * layout_.count);
  }

  void read(int first_row, int rows, std::byte* samples) override {
    auto const holds = [&](int first) { return first_row >= first && first_row + rows <= first + capacity_; };
    if (first_held_ < 0 || !holds(first_held_)) {
      int const first = std::min(first_row, end_row_ - capacity_);
      if (!holds(first)) return source_->read(first_row, rows, samples);
      first_held_ = -1;
      source_->read(first, capacity_, held_.data());
      first_held_ = first;
    }
    std::size_t const row_bytes = layout_.row_bytes();
    for (std::ptrdiff_t frame = 0; frame < layout_.count; ++frame) {
      std::copy_n(&held_[(frame * capacity_ + first_row - first_held_) * row_bytes], rows * row_bytes,
                  samples + frame * rows * row_bytes);
    }
  }

 private:
  std::unique_ptr<Frames> source_;
  int capacity_;
  int end_row_;
  int first_held_ = -1;
  LargeVector<std::byte> held_;
};

}  // namespace

std::unique_ptr<Frames> read_ahead(std::unique_ptr<Frames> frames, int rows_held, int first_row,
                                   int end_row) {
  return std::make_unique<ReadAhead>(std::move(frames), rows_held, first_row, end_row);
}

}  // namespace kodet::tomo
