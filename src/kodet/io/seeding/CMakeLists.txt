kodet_add_sources(kodet_io HOST csv_writer.cpp cuts_file.cpp event_file.cpp seeds_file.cpp)
