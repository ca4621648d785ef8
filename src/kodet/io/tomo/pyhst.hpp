#pragma once

#include <kodet/io/tomo/job.hpp>

namespace kodet::tomo {

struct PyhstJob {
  Job job;
  std::vector<std::string> ignored_keys;  ///< Those that ask for something which kodet does not do.
};

/// The job that a PyHST .par file describes. A key that calls for another geometry is refused.
PyhstJob read_pyhst(Path const& path);

}  // namespace kodet::tomo
