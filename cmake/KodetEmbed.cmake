include_guard()

# kodet_embed(<target> <name> <file>) builds a file into a target, as std::string_view kodet::embedded::<name>().
function(kodet_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>

asm(".pushsection .rodata\n"
    "kodet_@name@_begin: .incbin \"@file@\"\n"
    "kodet_@name@_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) char const kodet_@name@_begin[], kodet_@name@_end[];

namespace kodet::embedded {
std::string_view @name@() { return {kodet_@name@_begin, kodet_@name@_end}; }
}  // namespace kodet::embedded
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} COMPILE_OPTIONS -fno-lto)
  kodet_add_sources(${target} HOST ${source})
endfunction()
