kodet_add_module(core HOST distribution.cpp host_memory.cpp spectrum.cpp version.cpp)
target_compile_definitions(kodet_core_host PRIVATE KODET_VERSION="${PROJECT_VERSION}")

find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
target_include_directories(kodet_core SYSTEM PUBLIC $<BUILD_INTERFACE:${RANDOM123_INCLUDE_DIR}>)
