kodet_add_module(geometry
  KERNELS direction_sort.cpp geometry.cpp ray_caster.cpp
  HOST assembly.cpp bvh_builder.cpp group_cast.cpp group_search.cpp hollow_finder.cpp mesh.cpp
    neighbourhoods.cpp polygon.cpp sah_tree.cpp shapes.cpp wide_tree.cpp)
