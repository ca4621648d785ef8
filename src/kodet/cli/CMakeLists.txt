find_package(CLI11 REQUIRED)

kodet_add_program(kodet USES io
  KERNELS session.cpp
  HOST command.cpp failure.cpp fit.cpp info.cpp interruption.cpp launch.cpp main.cpp map.cpp progress.cpp
    reconstruct.cpp seed.cpp simulate.cpp
  LIBRARIES CLI11::CLI11 HDF5::HDF5)

if(TARGET kodet::mpi)
  target_link_libraries(kodet PRIVATE $<LINK_ONLY:kodet::mpi>)
  set_source_files_properties(launch.cpp PROPERTIES COMPILE_DEFINITIONS KODET_HAS_MPI)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(nlohmann_json REQUIRED)
kodet_add_sources(kodet
  HOST check.cpp render.cpp view.cpp
    viewer/display_arguments.cpp viewer/private_server.cpp viewer/replies.cpp viewer/routes.cpp)
target_link_libraries(kodet PRIVATE PkgConfig::httplib)
target_link_libraries(kodet_host PRIVATE PkgConfig::httplib nlohmann_json::nlohmann_json)
foreach(file page.html page.css page.js camera.js charts.js frames.js)
  string(MAKE_C_IDENTIFIER ${file} name)
  kodet_embed(kodet ${name} viewer/page/${file})
endforeach()
