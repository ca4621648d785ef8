find_package(TIFF 4.5 REQUIRED GLOBAL)
find_package(Threads REQUIRED)

kodet_add_sources(kodet_io
  HOST chunk_reader.cpp edf.cpp frames.cpp hdf5_frames.cpp hdf5_scan.cpp image.cpp job.cpp job_layout.cpp
       parameter_file.cpp pyhst.cpp scan.cpp stack.cpp tiff.cpp tiff_file.cpp volume.cpp
  LIBRARIES TIFF::TIFF Threads::Threads)
