#include <chrono>
#include <thread>

#include <kodet/core/error.hpp>
#include <kodet/core/stop.hpp>
#include <kodet/mpi/communicator.hpp>

// No call blocks on a rank that may have failed: each wait polls, and gives up when an alarm comes.
namespace kodet::mpi {
namespace {

constexpr int data_tag = 0;
constexpr int alarm_tag = 1;

constexpr std::size_t message_bytes = 1 << 20;
constexpr std::size_t most_bytes_under_way = std::size_t{1} << 30;
/// So much may stay under way after a flush, which lets a rank with small results run ahead. MPI sends a
/// larger message only while its sender polls, so that the receiver would wait for the sender's next task.
constexpr std::size_t few_bytes = 1 << 11;

/// Unwinds a rank that is sound after another has failed.
struct Abandoned {};

/// Spins while data is moving, and sleeps in a longer wait, since the rank that it waits for may need the
/// core.
class Patience {
 public:
  void wait() const {
    if (Clock::now() - start_ < std::chrono::milliseconds(2)) return std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

bool is_complete(MPI_Request& request) {
  int complete = 0;
  MPI_Test(&request, &complete, MPI_STATUS_IGNORE);
  return complete != 0;
}

bool has_come(MPI_Comm communicator, int from, int tag, MPI_Status* status = MPI_STATUS_IGNORE) {
  int come = 0;
  MPI_Iprobe(from, tag, communicator, &come, status);
  return come != 0;
}

}  // namespace

Communicator::Communicator(MPI_Comm communicator) {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0) throw InputError("initialise MPI before making a Communicator");
  if (communicator == MPI_COMM_NULL) throw InputError("the communicator is MPI_COMM_NULL");
  MPI_Comm_dup(communicator, &communicator_);
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &on_this_machine_);
  MPI_Comm_free(&machine);
}

Communicator::~Communicator() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized == 0) MPI_Comm_free(&communicator_);
}

void Communicator::together(std::function<void()> const& action) {
  if (inside_) return action();
  inside_ = true;
  std::exception_ptr failure;
  try {
    StopCheck const watch([this] { check(); });
    action();
  } catch (Abandoned const&) {
  } catch (...) {
    failure = std::current_exception();
  }
  inside_ = false;
  if (failure && !alarmed()) {
    for (int other = 0; other < size_; ++other) {
      if (other != rank_) post(other, alarm_tag, {});
    }
  }
  int const first_failed = settle(failure != nullptr);
  if (first_failed < size_) throw_everywhere(first_failed, failure);
}

bool Communicator::alarmed() { return has_come(communicator_, MPI_ANY_SOURCE, alarm_tag); }

void Communicator::check() {
  if (alarmed()) throw Abandoned{};
}

void Communicator::post(int to, int tag, std::span<std::byte const> bytes) {
  Message message{};
  if (bytes.size() == message_bytes && !spare_.empty()) {
    message.bytes = std::move(spare_.back());
    spare_.pop_back();
  }
  message.bytes.assign(bytes.begin(), bytes.end());
  Message& posted = under_way_.emplace_back(std::move(message));
  bytes_under_way_ += bytes.size();
  // A synchronous send completes only once it is received, which settle() relies on.
  MPI_Issend(posted.bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, tag, communicator_,
             &posted.request);
}

bool Communicator::retire() {
  std::size_t const before = under_way_.size();
  while (!under_way_.empty() && is_complete(under_way_.front().request)) {
    Message message = std::move(under_way_.front());
    under_way_.pop_front();
    bytes_under_way_ -= message.bytes.size();
    if (message.bytes.size() == message_bytes) spare_.push_back(std::move(message.bytes));
  }
  return under_way_.size() < before;
}

void Communicator::wait_until_below(std::size_t bytes) {
  for (Patience patience;; patience.wait()) {
    if (retire()) patience = {};
    if (bytes_under_way_ < bytes) return;
    check();
  }
}

void Communicator::send_bytes(int to, std::span<std::byte const> block) {
  for (std::size_t done = 0; done < block.size(); done += message_bytes) {
    wait_until_below(most_bytes_under_way);
    post(to, data_tag, block.subspan(done, std::min(message_bytes, block.size() - done)));
  }
}

void Communicator::receive_bytes(int from, std::span<std::byte> block) {
  for (std::size_t done = 0; done < block.size(); done += message_bytes) {
    MPI_Status status;
    for (Patience const patience; !has_come(communicator_, from, data_tag, &status); patience.wait()) check();
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    if (static_cast<std::size_t>(bytes) != std::min(message_bytes, block.size() - done))
      throw InputError("ranks ", from, " and ", rank_, " were not given the same job");
    MPI_Recv(&block[done], bytes, MPI_BYTE, from, data_tag, communicator_, MPI_STATUS_IGNORE);
  }
}

void Communicator::flush() { wait_until_below(few_bytes); }

int Communicator::settle(bool failed) {
  int first_failed = failed ? rank_ : size_;
  MPI_Request vote = MPI_REQUEST_NULL;
  bool voted = false;
  std::vector<std::byte> discarded;
  // A rank votes when all that it sent has been received, and drops what comes until all have voted.
  for (Patience const patience; !voted || !is_complete(vote); patience.wait()) {
    for (MPI_Status status; has_come(communicator_, MPI_ANY_SOURCE, MPI_ANY_TAG, &status);) {
      discarded.resize(message_bytes);
      MPI_Recv(discarded.data(), message_bytes, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, communicator_,
               MPI_STATUS_IGNORE);
    }
    retire();
    if (voted || !under_way_.empty()) continue;
    MPI_Iallreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, communicator_, &vote);
    voted = true;
  }
  // No rank may send for its next call while another still drops messages.
  MPI_Barrier(communicator_);
  spare_.clear();
  return first_failed;
}

void Communicator::throw_everywhere(int first_failed, std::exception_ptr const& own) {
  struct {
    bool refused = false;
    char message[4096] = "failed";
  } report;
  if (rank_ == first_failed) {
    try {
      std::rethrow_exception(own);
    } catch (std::exception const& error) {
      report.refused = dynamic_cast<InputError const*>(&error) != nullptr;
      std::snprintf(report.message, sizeof report.message, "%s", error.what());
    } catch (...) {
    }
  }
  MPI_Bcast(&report, sizeof report, MPI_BYTE, first_failed, communicator_);
  if (own) std::rethrow_exception(own);
  std::string const message = text("rank ", first_failed, ": ", report.message);
  if (report.refused) throw InputError(message);
  throw std::runtime_error(message);
}

}  // namespace kodet::mpi
