#pragma once

#include <string>

namespace kodet {

std::string version();

}  // namespace kodet
