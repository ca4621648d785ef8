#include <kodet/core/version.hpp>

namespace kodet {

std::string version() { return KODET_VERSION; }

}  // namespace kodet
