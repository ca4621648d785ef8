kodet_add_module(mpi HOST communicator.cpp world.cpp LIBRARIES MPI::MPI_CXX)
target_link_libraries(kodet_mpi INTERFACE MPI::MPI_CXX)
