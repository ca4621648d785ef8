kodet_add_sources(kodet_io HOST placement_file.cpp spectrum_file.cpp)
kodet_add_sources(kodet_io HOST
  color_reader.cpp event_file.cpp fit_file.cpp light_file.cpp map_file.cpp material_reader.cpp mesh_file.cpp
  obj.cpp ply.cpp readout_file.cpp scene_file.cpp solid_reader.cpp source_reader.cpp stl.cpp value_reader.cpp)
