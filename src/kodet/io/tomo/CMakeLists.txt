find_package(TIFF 4.5 REQUIRED GLOBAL)
find_package(Threads REQUIRED)

kodet_add_sources(kodet_io
  HOST chunk_reader.cpp deflated_frames.cpp edf.cpp frames.cpp hdf5_frames.cpp hdf5_scan.cpp image.cpp job.cpp job_layout.cpp
       number_list.cpp parameter_file.cpp pyhst.cpp readers.cpp scan.cpp stack.cpp tiff.cpp tiff_file.cpp volume.cpp
  LIBRARIES TIFF::TIFF Threads::Threads)
