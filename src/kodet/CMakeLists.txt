add_subdirectory(core)
add_subdirectory(backends)
add_subdirectory(io)
add_subdirectory(cli)
